"""Storage of owners' key chains."""

from collections.abc import Mapping
from copy import copy
from functools import lru_cache
from types import MappingProxyType
from typing import TypeVar

from sqlalchemy import bindparam, select

from hub_core.errors import TrustError
from hub_core.schemas.accounts import KeyState, satisfies_level
from hub_core.trust.envelope import Envelope
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.serialization import decode_json, encode_json
from hub_core.trust.statements import KeyRole, Statement
from hub_server.accounts.authentication import build_caller
from hub_server.accounts.authorization import ANONYMOUS, Caller
from hub_server.context import Transaction
from hub_server.events.log import SYSTEM, log_event
from hub_server.index.writer import publish_chain
from hub_server.storage.tables.accounts import KeyRow, LinkRow, UserRow

S = TypeVar("S", bound=Statement)

# Prebuilt, because every publish runs these queries.
_LINKS_QUERY = (
    select(LinkRow.envelope).filter_by(owner=bindparam("owner")).order_by(LinkRow.position)
)
_UNUSABLE_KEYS_QUERY = (
    select(KeyRow.id, KeyRow.state)
    .outerjoin(UserRow, UserRow.name == KeyRow.holder)
    .where(KeyRow.owner == bindparam("owner"))
    .where(KeyRow.state.in_(("pending", "barred")) | UserRow.banned)
)


class StoredChain(KeyChain):
    """A key chain that also rejects new statements from keys whose holders lost access.

    Only an owner's key can withdraw a key, and removing a member must not wait for that.
    """

    unusable: Mapping[str, KeyState] = MappingProxyType({})

    def __copy__(self) -> "StoredChain":
        duplicate = StoredChain(self.registry, self.owner)
        vars(duplicate).update({name: copy(value) for name, value in vars(self).items()})
        return duplicate

    def verify_statement(
        self, envelope: Envelope, kind: type[S], role: KeyRole, serial: int | None = None
    ) -> S:
        key = envelope.signer_id
        if self.unusable.get(key) == "pending" and self.links and key not in self.keys:
            raise TrustError(
                f"key {key} is waiting for `skillward key approve {key}` on a machine that has "
                f"an admin key of `{self.owner}`"
            )
        statement = super().verify_statement(envelope, kind, role, serial)
        if serial is None and key in self.unusable:
            raise TrustError(
                f"the user of key {key} no longer has the required access to `{self.owner}`",
                hint="run `skillward login` to request a new key",
            )
        return statement


def load_chain(tx: Transaction, owner: str) -> StoredChain:
    chain = copy(
        _verify_chain(tx.context.id, owner, tuple(tx.scalars(_LINKS_QUERY, {"owner": owner})))
    )
    chain.unusable = dict(tx.execute(_UNUSABLE_KEYS_QUERY, {"owner": owner}).all())
    return chain


@lru_cache(maxsize=256)
def _verify_chain(registry: str, owner: str, links: tuple[bytes, ...]) -> StoredChain:
    """The cache key includes the stored links, so any process's write invalidates it."""
    return StoredChain(registry, owner, [decode_json(link, Envelope) for link in links])


def append_link(tx: Transaction, chain: KeyChain, envelope: Envelope) -> None:
    """Verify, store and index a link. The caller checks authorization."""
    chain.append(envelope)
    tx.add(LinkRow(owner=chain.owner, position=len(chain.links), envelope=encode_json(envelope)))
    publish_chain(tx, chain)


def disable_unauthorized_keys(tx: Transaction, holder: str) -> None:
    """Disable each key of `holder` whose role exceeds the holder's current access."""
    user = tx.get(UserRow, holder)
    caller = build_caller(tx, user) if user else ANONYMOUS
    for key in list_unauthorized_keys(tx, holder, caller):
        if key.state in ("pending", "resetting"):
            tx.delete(key)
        elif key.state == "active":
            key.state = "barred"
            log_event(tx, SYSTEM, "key.bar", key.id, owner=key.owner, holder=holder)


def list_unauthorized_keys(tx: Transaction, holder: str, access: Caller) -> list[KeyRow]:
    """Return each key of `holder` whose role exceeds `access`."""
    keys = tx.scalars(select(KeyRow).filter_by(holder=holder).order_by(KeyRow.created, KeyRow.id))
    return [
        key for key in keys if not satisfies_level(access.get_access_level(key.owner), key.role)
    ]
