"""An owner's keys: a chain in which a current key signs each addition or withdrawal."""

from collections.abc import Iterable
from typing import NamedTuple, TypeVar, get_args

from hub_core.errors import TrustError
from hub_core.skill.manifest import compute_digest
from hub_core.trust.envelope import Envelope
from hub_core.trust.keys import SigningKey, check_public_key, compute_key_id
from hub_core.trust.statements import KeyGrant, KeyRole, KeyStatement, Statement

S = TypeVar("S", bound=Statement)

_ROLES: tuple[KeyRole, ...] = get_args(KeyRole)


class ChainKey(NamedTuple):
    id: str
    public_key: str
    role: KeyRole
    label: str
    withdrawn_since: int | None = None

    def has_role(self, role: KeyRole, serial: int | None = None) -> bool:
        """Whether the key has `role` now, or had it for the release with `serial`."""
        is_active = self.withdrawn_since is None or (
            serial is not None and serial < self.withdrawn_since
        )
        return is_active and _ROLES.index(self.role) >= _ROLES.index(role)


class ChainChangedError(TrustError):
    """The chain does not extend the pinned one. Only the user can accept the change."""


class KeyChain:
    """Contains verified links only. An owner with no key has an empty chain."""

    def __init__(self, registry: str, owner: str, links: Iterable[Envelope] = ()) -> None:
        self.registry = registry
        self.owner = owner
        self.links: list[Envelope] = []
        self.keys: dict[str, ChainKey] = {}
        self.signed_since: int | None = None  # releases from this serial on must be signed
        self._pins: list[str] = []
        self._last_reset = 0
        for link in links:
            self.append(link)

    @property
    def pin(self) -> str | None:
        """The digest of the last link, which covers all those before it."""
        return self._pins[-1] if self._pins else None

    def check_pin(self, pin: str | None) -> None:
        """Raise unless this chain is the pinned one, or extends it without a reset."""
        if pin is None or pin in self._pins[self._last_reset :]:
            return
        change = "were reset" if pin in self._pins else "do not match the pinned key chain"
        raise ChainChangedError(
            f"the signing keys of `{self.owner}` {change}",
            details={"pinned": pin, "offered": self.pin or "no keys"},
            hint=f"ask `{self.owner}` for the new key's id, and compare it in "
            f"`skillward key accept {self.owner}`",
        )

    def verify_statement(
        self, envelope: Envelope, statement_type: type[S], role: KeyRole, serial: int | None = None
    ) -> S:
        """Return a statement that a key with `role` signed for this owner and registry."""
        key = self.keys.get(envelope.signer_id)
        if key is None:
            raise TrustError(f"key {envelope.signer_id} is not a key of `{self.owner}`")
        if not key.has_role("publish", serial):
            raise TrustError(f"key {key.id} of `{self.owner}` was withdrawn")
        if not key.has_role(role, serial):
            raise TrustError(
                f"key {key.id} has the role `{key.role}`, but the statement requires `{role}`"
            )
        return self._check_audience(
            envelope.verify_statement(statement_type, {key.id: key.public_key})
        )

    def sign_link(
        self,
        key: SigningKey,
        *,
        since: int,
        add: KeyGrant | None = None,
        withdraw: Iterable[str] = (),
        reset: bool = False,
    ) -> Envelope:
        """Create and sign the next link, without appending it."""
        statement = KeyStatement(
            registry=self.registry,
            owner=self.owner,
            previous=self.pin,
            since=since,
            add=add,
            withdraw=tuple(withdraw),
            reset=reset,
        )
        return Envelope.sign(statement, key)

    def append(self, envelope: Envelope) -> KeyStatement:
        """Verify a link and add it. An invalid link leaves the chain unchanged."""
        link = self._verify_link(envelope)
        if link.previous != self.pin:
            raise TrustError(f"a link of `{self.owner}`'s key chain is out of order")
        self.keys = self._apply_link(link)
        if link.reset:
            self._last_reset = len(self.links)
        if self.signed_since is None:
            self.signed_since = link.since
        self.links.append(envelope)
        self._pins.append(compute_digest(envelope.payload))
        return link

    def _verify_link(self, envelope: Envelope) -> KeyStatement:
        claimed = envelope.decode_unverified_statement(KeyStatement)
        if self.links and not claimed.reset:
            return self.verify_statement(envelope, KeyStatement, "admin")
        # No earlier key can authorize a first link or a reset, so its own key signs it.
        public_keys = [claimed.add.public_key] if claimed.add else []
        keys_by_id = {compute_key_id(public_key): public_key for public_key in public_keys}
        return self._check_audience(envelope.verify_statement(KeyStatement, keys_by_id))

    def _apply_link(self, link: KeyStatement) -> dict[str, ChainKey]:
        keys = dict(self.keys)
        for withdrawn in self.keys if link.reset else link.withdraw:
            if withdrawn not in keys:
                raise TrustError(f"key {withdrawn} is not a key of `{self.owner}`")
            # A withdrawal can be moved earlier, never later.
            previous_since = keys[withdrawn].withdrawn_since
            since = link.since if previous_since is None else min(previous_since, link.since)
            keys[withdrawn] = keys[withdrawn]._replace(withdrawn_since=since)
        if link.add:
            added = compute_key_id(check_public_key(link.add.public_key))
            if added in keys:
                raise TrustError(f"key {added} is already in the chain of `{self.owner}`")
            keys[added] = ChainKey(added, link.add.public_key, link.add.role, link.add.label)
        if not any(key.has_role("admin") for key in keys.values()):
            raise TrustError(
                f"`{self.owner}` would have no key with the role `admin`",
                hint="replace the last admin key with `skillward key rotate`",
            )
        return keys

    def _check_audience(self, statement: S) -> S:
        if (statement.registry, statement.owner) != (self.registry, self.owner):
            raise TrustError(
                f"the statement was signed for another registry or owner, expected `{self.owner}` "
                f"in registry {self.registry}",
                details={
                    "signed": f"{statement.owner} at {statement.registry}",
                    "expected": f"{self.owner} at {self.registry}",
                },
            )
        return statement
