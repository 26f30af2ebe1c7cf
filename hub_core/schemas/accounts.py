"""Request and response bodies of the account API."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct

from hub_core.trust.envelope import Envelope
from hub_core.trust.serialization import Name
from hub_core.trust.statements import KeyRole

# In ascending order. Used for member roles, token scopes and the role policy.
AccessLevel = Literal["read", "publish", "maintain", "admin"]
SiteRole = Literal["user", "moderator", "admin"]
OwnerKind = Literal["user", "organisation"]
# `provider` allows sign-up only through the OpenID provider.
SignUp = Literal["closed", "provider", "open"]
# `resetting`: the operator allows this key to replace the chain. `barred`: still in the chain, but
# its holder lost access, so the registry rejects its signatures.
KeyState = Literal["pending", "resetting", "active", "barred", "withdrawn"]

Label = Annotated[str, Meta(max_length=100, pattern=r"^[^\x00]*$")]
PublicKey = Annotated[str, Meta(pattern=r"^[0-9a-f]{64}$")]

DEFAULT_TOKEN_DAYS = 90
MAX_TOKEN_DAYS = 3650
# The hint of an error that only the token's scope or owners cause. Clients make it specific.
WIDER_TOKEN_HINT = "use a token with a wider scope; `skillward login --device` saves one"
ACCESS_LEVELS: tuple[AccessLevel, ...] = get_args(AccessLevel)


def satisfies_level(actual: AccessLevel | None, required: AccessLevel) -> bool:
    return actual is not None and ACCESS_LEVELS.index(actual) >= ACCESS_LEVELS.index(required)


class Membership(Struct, frozen=True):
    owner: str
    role: AccessLevel


class TokenInfo(Struct, frozen=True, kw_only=True):
    id: str
    label: str
    scope: AccessLevel
    owners: list[str] | None  # None: every owner that the user has access to
    created: int
    expires: int | None
    last_used: int | None


class Identity(Struct, frozen=True, kw_only=True):
    user: str
    site_role: SiteRole
    owners: list[Membership]  # restricted to the token's owners
    token: TokenInfo | None


class TokenRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    label: Label
    scope: AccessLevel = "read"
    owners: Annotated[tuple[Name, ...], Meta(max_length=100)] = ()
    days: Annotated[int, Meta(ge=1, le=MAX_TOKEN_DAYS)] | None = None


class NewToken(Struct, frozen=True):
    token: str
    info: TokenInfo


class DeviceRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    label: Label
    scope: AccessLevel = "admin"


class DeviceCode(Struct, frozen=True, kw_only=True):
    device_code: str
    user_code: str
    verification_uri: str
    expires_in: int
    interval: int


class DevicePoll(Struct, frozen=True, forbid_unknown_fields=True):
    device_code: Label


class DeviceTokenResponse(Struct, frozen=True):
    """The states are those of RFC 8628."""

    state: Literal["approved", "authorization_pending", "access_denied", "expired_token"]
    token: str = ""


class OwnerSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Omitted fields are unchanged."""

    display_name: Label | None = None
    requires_review: bool | None = None


class OwnerRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: Label
    display_name: Label = ""


class OwnerInfo(Struct, frozen=True, kw_only=True):
    name: str
    kind: OwnerKind
    display_name: str
    requires_review: bool


class MemberRequest(Struct, frozen=True, forbid_unknown_fields=True):
    role: AccessLevel


class MemberInfo(Struct, frozen=True):
    user: str
    role: AccessLevel


class KeyInfo(Struct, frozen=True, kw_only=True):
    id: str
    public_key: str
    role: KeyRole
    state: KeyState
    holder: str
    label: str
    created: int


class OwnerKeys(Struct, frozen=True, kw_only=True):
    links: list[Envelope]
    next_serial: int  # the `since` of a link that recalls nothing
    keys: list[KeyInfo]


class KeyRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    public_key: PublicKey
    label: Label


class LinkRequest(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    envelope: Envelope
    label: Label = ""  # of the added key; visible only to members, unlike the chain
    recall_reason: Label = ""  # required if the link invalidates a release's signature


class LinkResult(Struct, frozen=True):
    recalled: int  # number of releases


class SignedRelease(Struct, frozen=True, kw_only=True):
    skill: str
    version: str
    serial: int
    published: int
