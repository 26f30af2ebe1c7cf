"""Account tables. Names are primary keys, since they are never changed or reused.

Times are Unix seconds. Tokens, cookies and device codes are stored only as digests.
"""

from sqlalchemy import BigInteger, ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from hub_core.schemas.accounts import AccessLevel, KeyState, OwnerKind, SiteRole
from hub_core.trust.statements import KeyRole
from hub_server.storage.database import Base


class OwnerRow(Base):
    __tablename__ = "owners"

    name: Mapped[str] = mapped_column(primary_key=True)
    normalized_name: Mapped[str] = mapped_column("twin_key", unique=True)
    kind: Mapped[OwnerKind] = mapped_column(String)
    display_name: Mapped[str] = mapped_column(default="")
    requires_review: Mapped[bool] = mapped_column(default=False)
    deleted: Mapped[bool] = mapped_column(default=False)
    created: Mapped[int] = mapped_column(BigInteger)


class UserRow(Base):
    __tablename__ = "users"
    __table_args__ = (UniqueConstraint("issuer", "subject"),)

    name: Mapped[str] = mapped_column(ForeignKey("owners.name"), primary_key=True)
    site_role: Mapped[SiteRole] = mapped_column(String)
    banned: Mapped[bool] = mapped_column(default=False)
    password_hash: Mapped[str | None]
    # The user's OpenID identity, as of their last sign-in.
    issuer: Mapped[str | None]
    subject: Mapped[str | None]
    provider_groups: Mapped[list[str]] = mapped_column(default=list)


class MemberRow(Base):
    __tablename__ = "members"

    owner: Mapped[str] = mapped_column(ForeignKey("owners.name"), primary_key=True)
    user_name: Mapped[str] = mapped_column(ForeignKey("users.name"), primary_key=True, index=True)
    role: Mapped[AccessLevel] = mapped_column(String)


class TokenRow(Base):
    __tablename__ = "tokens"

    id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    user_name: Mapped[str] = mapped_column(ForeignKey("users.name"), index=True)
    label: Mapped[str]
    scope: Mapped[AccessLevel] = mapped_column(String)
    owners: Mapped[list[str]]  # empty: all owners
    sets_password: Mapped[bool]  # true for an operator-issued token, until it is used for that
    created: Mapped[int] = mapped_column(BigInteger)
    expires: Mapped[int | None] = mapped_column(BigInteger)
    last_used: Mapped[int | None] = mapped_column(BigInteger)


class SessionRow(Base):
    __tablename__ = "sessions"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_name: Mapped[str] = mapped_column(ForeignKey("users.name"), index=True)
    expires: Mapped[int] = mapped_column(BigInteger, index=True)


class FormSubmissionRow(Base):
    """A recent submission of a form. `response` is encrypted, and None while it is in progress."""

    __tablename__ = "form_submissions"

    id: Mapped[str] = mapped_column(primary_key=True)
    expires: Mapped[int] = mapped_column(BigInteger, index=True)
    response: Mapped[bytes | None]


class DeviceRow(Base):
    __tablename__ = "device_logins"

    digest: Mapped[str] = mapped_column(primary_key=True)
    user_code: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str]
    address: Mapped[str]
    scope: Mapped[AccessLevel] = mapped_column(String)
    expires: Mapped[int] = mapped_column(BigInteger, index=True)
    approved: Mapped[bool | None]
    user_name: Mapped[str | None] = mapped_column(ForeignKey("users.name"))


class OidcAttemptRow(Base):
    """A pending OpenID sign-in. `subject` is set if the identity has no account yet."""

    __tablename__ = "provider_attempts"

    browser: Mapped[str] = mapped_column(primary_key=True)
    state: Mapped[str]
    nonce: Mapped[str]
    verifier: Mapped[str]
    destination: Mapped[str]
    expires: Mapped[int] = mapped_column(BigInteger, index=True)
    subject: Mapped[str | None]
    provider_groups: Mapped[list[str]] = mapped_column(default=list)


class LinkRow(Base):
    __tablename__ = "chain_links"

    owner: Mapped[str] = mapped_column(ForeignKey("owners.name"), primary_key=True)
    position: Mapped[int] = mapped_column(primary_key=True)
    envelope: Mapped[bytes]


class KeyRow(Base):
    """Key metadata that is not in the public chain, and keys that await approval."""

    __tablename__ = "signing_keys"

    owner: Mapped[str] = mapped_column(ForeignKey("owners.name"), primary_key=True)
    id: Mapped[str] = mapped_column(primary_key=True)
    public_key: Mapped[str]
    role: Mapped[KeyRole] = mapped_column(String)
    state: Mapped[KeyState] = mapped_column(String)
    holder: Mapped[str] = mapped_column(index=True)
    label: Mapped[str]
    created: Mapped[int] = mapped_column(BigInteger)


class GrantRow(Base):
    __tablename__ = "policy_grants"

    role: Mapped[str] = mapped_column(primary_key=True)
    pattern: Mapped[str] = mapped_column(primary_key=True)
    level: Mapped[AccessLevel] = mapped_column(String, primary_key=True)


class RoleHolderRow(Base):
    __tablename__ = "policy_roles"

    user_name: Mapped[str] = mapped_column(ForeignKey("users.name"), primary_key=True)
    role: Mapped[str] = mapped_column(primary_key=True)


class OptionRow(Base):
    __tablename__ = "account_options"

    name: Mapped[str] = mapped_column(primary_key=True)
    value: Mapped[str]


class RateCounterRow(Base):
    """The current window of one rate limit, for one user or address."""

    __tablename__ = "rate_counters"

    key: Mapped[str] = mapped_column(primary_key=True)  # a hash
    expires: Mapped[int] = mapped_column(BigInteger, index=True)
    count: Mapped[int]
