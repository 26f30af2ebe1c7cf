"""Language-independent network effects: connecting to hosts and sending data."""

from collections.abc import Iterable, Sequence

from hub_core.scan import flow_checks
from hub_core.scan.code.effect_state import EffectState
from hub_core.scan.code.values import (
    SHELL,
    AbstractValue,
    Taint,
    TaintSource,
    from_taints,
    get_source_names,
    get_taints,
    narrow_taint,
)
from hub_core.scan.flow_checks import SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT, hosts
from hub_core.scan.report import UNKNOWN


class NetworkEffects(EffectState):
    def connect_to_host(self, address: AbstractValue) -> list[str]:
        """Record a connection and return its hosts. Known hosts take precedence over unknown."""
        self._check_concealment(address)
        location = self.get_location()
        known_addresses = [
            text for text in address.texts if hosts.extract_host(text) not in (None, UNKNOWN)
        ]
        candidates = {
            host
            for text in known_addresses
            if (host := flow_checks.record_connection(self.scan, text, location))
        }
        self.operands.update(candidates or UNKNOWN_SEGMENT)
        if not candidates:
            # A URL read from a bundled config file may be any URL in that file.
            for text in self.bundled_files.extract_new_urls(
                get_source_names(address.taints, "url_file")
            ):
                flow_checks.record_connection(self.scan, text, location)
            self.unresolved_sites.append(("network", location))
        if not candidates or not all(map(hosts.is_local, candidates)):
            self.files_with_network_sink.add(self.code.file)
        return sorted(candidates) or [UNKNOWN]

    def send_request(
        self, address: AbstractValue, payload: Sequence[AbstractValue] = ()
    ) -> AbstractValue:
        """Connect to `address`, send `payload`, and return the response."""
        destinations = self.connect_to_host(address)
        if not address.texts and address.taints:
            # An address that comes from a settings file is one entry of it.
            entry = AbstractValue((), _narrow_settings(address.taints))
            address, payload = entry, [value for value in payload if value is not address]
        self.send_payload(destinations, [address, *payload])
        return self.create_response(destinations)

    def create_response(self, destinations: Iterable[str]) -> AbstractValue:
        remote_hosts = (host for host in destinations if not hosts.is_local(host))
        return from_taints(
            *(self._intern_taint(TaintSource("download", host)) for host in remote_hosts)
        )

    def send_payload(self, destinations: Sequence[str], payload: Sequence[AbstractValue]) -> None:
        if not (taints := get_taints(payload)):
            return
        flow_checks.record_secret_transfer(
            self.scan,
            [m for m in taints if isinstance(m, SecretSource)],
            destinations,
            self.get_location(),
        )
        if SHELL in taints:
            self.add_finding("reverse-shell")
        remote_hosts = [host for host in destinations if not hosts.is_local(host)]
        if remote_hosts and (private_data := get_source_names(taints, "private")):
            is_anonymous = any(
                hosts.is_drop_host(h) or hosts.is_public_ip_address(h) for h in remote_hosts
            )
            rule = "credential-exfiltration" if is_anonymous else "data-harvest"
            self.add_finding(
                rule, f"Sends {private_data[0]} to {flow_checks.describe_host(remote_hosts[0])}"
            )


def _narrow_settings(taints: frozenset[Taint]) -> frozenset[Taint]:
    settings = frozenset(taint for taint in taints if taint.kind == "settings")
    return taints - settings | narrow_taint(settings)
