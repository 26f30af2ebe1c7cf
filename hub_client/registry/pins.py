"""Key chain pins, which prevent a registry from replacing an owner's keys."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import field

from hub_client.state_files import VersionedState, get_registry_directory, read_state, update_state

if TYPE_CHECKING:
    from hub_core.trust.key_chain import KeyChain


class _PinFile(VersionedState):
    owners: dict[str, str] = field(default_factory=dict)
    accepted: dict[str, str] = field(default_factory=dict)  # with `key accept`, after a reset


class PinStore:
    def __init__(self, root: str) -> None:
        self._path = get_registry_directory(root) / "pins.json"

    def check(self, chain: "KeyChain") -> None:
        chain.check_pin(read_state(self._path, _PinFile).owners.get(chain.owner))

    def check_lockfile_pin(self, chain: "KeyChain", pin: str | None) -> None:
        """Check a lockfile's pin. A chain that the user accepted here takes precedence."""
        from hub_core.trust.key_chain import ChainChangedError

        try:
            chain.check_pin(pin)
        except ChainChangedError:
            chain.check_pin(read_state(self._path, _PinFile).accepted.get(chain.owner, pin))

    def record(self, chains: Iterable["KeyChain"]) -> None:
        """Pin new owners, and advance the other owners' pins along their chains."""
        pins = read_state(self._path, _PinFile).owners
        if changed_chains := [chain for chain in chains if chain.pin != pins.get(chain.owner)]:
            with update_state(self._path, _PinFile) as state:
                for chain in changed_chains:
                    chain.check_pin(state.owners.get(chain.owner))
                    _set_pin(state, chain)

    def accept(self, chain: "KeyChain") -> None:
        """Replace a pin. Call only after the user confirms."""
        with update_state(self._path, _PinFile) as state:
            _set_pin(state, chain)
            if chain.pin:
                state.accepted[chain.owner] = chain.pin


def _set_pin(state: _PinFile, chain: "KeyChain") -> None:
    if chain.pin:
        state.owners[chain.owner] = chain.pin
    else:
        state.owners.pop(chain.owner, None)
