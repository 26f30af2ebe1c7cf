"""One owner's keys at a registry, and the links that this machine signs for them."""

from collections.abc import Iterable

from hub_client.account import credentials
from hub_client.account.key_errors import diagnose_missing_key
from hub_client.registry.api import ApiClient
from hub_client.registry.client import Registry
from hub_core.errors import SkillwardError
from hub_core.schemas.accounts import KeyInfo, LinkRequest, LinkResult, OwnerKeys
from hub_core.skill.names import check_registry_name
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.keys import SigningKey, compute_key_id
from hub_core.trust.statements import KeyGrant, KeyRole


class OwnerKeyManager:
    def __init__(self, registry: Registry, owner: str, api: ApiClient | None = None) -> None:
        self.registry = registry
        self.owner = check_registry_name(owner, "owner name")
        self.api = api or registry.api
        self.path = f"owners/{owner}/keys"
        response = self.api.get(self.path, OwnerKeys)
        self.chain = KeyChain(registry.root, owner, response.links)
        self.next_serial = response.next_serial
        # Users approve a key by its id, so each id is checked against its public key.
        self.keys_by_id = {
            key.id: key for key in response.keys if key.id == compute_key_id(key.public_key)
        }

    @property
    def pending_keys(self) -> list[KeyInfo]:
        return [key for key in self.keys_by_id.values() if key.state == "pending"]

    def is_usable(self, key: SigningKey, role: KeyRole = "publish") -> bool:
        enrolled_key, info = self.chain.keys.get(key.id), self.keys_by_id.get(key.id)
        is_barred = info is not None and info.state == "barred"
        return enrolled_key is not None and enrolled_key.has_role(role) and not is_barred

    def find_admin_key(self) -> SigningKey | None:
        keys = credentials.get_environment_key(), credentials.load_key(self.registry, self.owner)
        return next((key for key in keys if key and self.is_usable(key, "admin")), None)

    def require_admin_key(self) -> SigningKey:
        if key := self.find_admin_key():
            return key
        if not self.chain.links:
            raise diagnose_missing_key(self.registry, self.owner)
        raise SkillwardError(
            f"this machine has no key that can manage the keys of `{self.owner}`",
            hint="run this on a machine with an `admin` key; `skillward key list` shows them",
        )

    def append_link(
        self,
        signer: SigningKey,
        *,
        add: str | None = None,
        role: KeyRole = "admin",
        label: str = "",
        withdraw: Iterable[str] = (),
        since: int | None = None,
        recall_reason: str = "",
        reset: bool = False,
    ) -> int:
        """Sign the next link and send it. Return the number of recalled releases."""
        envelope = self.chain.sign_link(
            signer,
            since=self.next_serial if since is None else since,
            # Anyone can read the chain, so it contains no user or machine names.
            add=KeyGrant(add, role, "") if add else None,
            withdraw=withdraw,
            reset=reset,
        )
        request = LinkRequest(envelope=envelope, label=label, recall_reason=recall_reason)
        result = self.api.call("PUT", f"owners/{self.owner}/chain", LinkResult, json=request)
        self.chain.append(envelope)
        return result.recalled
