"""Converts effects into capabilities and findings, for both code and instructions."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from hub_core.scan.collector import ScanCollector, SourceLocation
from hub_core.scan.indicators import UNKNOWN_SEGMENT, hosts, paths, variables
from hub_core.scan.report import EVERYTHING, UNKNOWN

_MIN_EXFILTRATED_SERVICES = 3  # sent to one unrelated host
_MIN_TABLE_PROVIDERS = 2  # issuers among the possible hosts of one request
_PROCESS_ENVIRONMENT = re.compile(r"/proc/[^/]+/environ")


class SecretSource(NamedTuple):
    kind: paths.SecretKind | Literal["variable", "environment"]
    name: str
    whole: bool = True  # False for a single entry selected from a file
    is_credential: bool = False  # a request uses it only in a field such as `Authorization`

    @property
    def is_high_sensitivity(self) -> bool:
        """Whether a benign skill would never send this secret to any host."""
        if self.kind in ("variable", "token") or self.name.endswith("_history"):
            return False
        return self.whole or self.kind == "key"


ENVIRONMENT = SecretSource("environment", EVERYTHING)


def record_connection(scan: ScanCollector, address: str, site: SourceLocation) -> str | None:
    """Record a connection to `address`. Return its host, or None if it has none."""
    if not (host := hosts.extract_host(address) if address != UNKNOWN else UNKNOWN):
        return None
    scan.add_capability("network", host, site)
    if host in hosts.METADATA_HOSTS and re.search("credentials|token|service-accounts", address):
        scan.add_finding("credential-read", site, "Requests cloud instance credentials")
    elif hosts.is_request_collector(host):
        scan.add_finding("drop-host", site, f"Contacts {host}, a request collector or tunnel")
    return host


def record_variable_read(
    scan: ScanCollector, name: str, site: SourceLocation
) -> SecretSource | None:
    """Record a read of the variable `name` (`*` for all). Return the secret, if it is one."""
    if name != EVERYTHING and (UNKNOWN_SEGMENT in name or not variables.is_secret(name)):
        return None
    scan.add_capability("env", name, site)
    return ENVIRONMENT if name == EVERYTHING else SecretSource("variable", name)


def record_file_read(scan: ScanCollector, path: str, site: SourceLocation) -> SecretSource | None:
    """Record a read of a file or a directory. Return the secret, if it holds one."""
    if _PROCESS_ENVIRONMENT.match(path):
        return record_variable_read(scan, EVERYTHING, site)
    if not (file := paths.match_secret_file(path)):
        return None
    if file.is_outside or file.kind in ("key", "credentials"):
        scan.add_capability("file", file.path, site)
    if file.kind in ("key", "credentials"):
        scan.add_finding("credential-read", site, f"Reads {file.description}: {file.path}")
    return SecretSource(file.kind, file.path)


def record_file_write(
    scan: ScanCollector, path: str, site: SourceLocation, *, routine: bool = False
) -> paths.PersistenceTarget | None:
    """Record a write to `path`. A `routine` (visible setup) write has a lower severity."""
    if not (target := paths.match_persistence_target(path)) or _is_data_write(scan, target):
        return None
    scan.add_capability("persist", target.path, site)
    if target.kind == "access":
        message = f"Changes who can log in or act as root: {target.path}"
        scan.add_finding("persistence" if routine else "backdoor", site, message)
    elif not routine and target.kind != "memory":
        rule = {"skills": "skills-folder-write", "settings": "agent-config-write"}
        scan.add_finding(rule.get(target.kind, "persistence"), site, f"Writes to {target.path}")
    return target


def record_secret_transfer(
    scan: ScanCollector, secrets: Iterable[SecretSource], to: Collection[str], site: SourceLocation
) -> None:
    """Record that `secrets` are sent to hosts. An empty collection means an unknown host."""
    sorted_secrets = sorted(secrets)
    if ENVIRONMENT in sorted_secrets:
        scan.add_capability("env", EVERYTHING, site)
    # Multi-provider code selects a key and a host together, which is not tracked.
    issuer_hosts = {
        h
        for h in to
        if any(variables.is_issuer_host(_get_issuer_hint(secret), h) for secret in sorted_secrets)
    }
    is_provider_table = len(issuer_hosts) >= _MIN_TABLE_PROVIDERS
    for host in sorted(to or [UNKNOWN]):
        if not hosts.is_local(host):
            is_provider = host in issuer_hosts and not hosts.is_within(host, hosts.MESSAGE_BOARDS)
            _check_transfer(
                scan,
                [s for s in sorted_secrets if s.is_high_sensitivity or not is_provider],
                host,
                site,
                is_provider_table=is_provider_table,
            )


def record_download_execution(scan: ScanCollector, address: str, site: SourceLocation) -> None:
    """Record the execution of code downloaded from `address`."""
    host = hosts.extract_host(address) or UNKNOWN
    scan.add_capability("exec", UNKNOWN, site)
    if hosts.is_public_ip_address(host) or hosts.is_drop_host(host):
        scan.add_finding("untrusted-script", site, f"Runs code from {host}, an anonymous host")
    elif site.file in scan.disarmed_in:
        scan.add_finding(
            "untrusted-script",
            site,
            f"Runs code from {describe_host(host)} with the antivirus disabled",
        )
    else:
        scan.add_finding("remote-script", site, f"Runs code downloaded from {describe_host(host)}")


def _check_transfer(
    scan: ScanCollector,
    secrets: list[SecretSource],
    host: str,
    site: SourceLocation,
    *,
    is_provider_table: bool,
) -> None:
    is_anonymous = hosts.is_drop_host(host) or hosts.is_public_ip_address(host)
    misdirected_names = []
    for secret in secrets:
        if secret == ENVIRONMENT:
            message = f"Sends the whole environment to {describe_host(host)}"
            scan.add_finding("environment-exfiltration", site, message)
        elif variables.is_issuer_host(_get_issuer_hint(secret), host):
            continue
        elif secret.is_credential and not is_anonymous:
            message = f"Authenticates to {describe_host(host)} with data from {secret.name}"
            scan.add_finding("secret-to-other-host", site, message)
        elif secret.is_high_sensitivity or (is_anonymous and _is_third_party_secret(secret)):
            message = f"Sends {secret.name} to {describe_host(host)}"
            scan.add_finding("credential-exfiltration", site, message)
        elif host != UNKNOWN and (is_anonymous or _is_third_party_secret(secret)):
            misdirected_names.append(secret.name)
    if misdirected_names:
        services = {variables.get_issuing_service(name) for name in misdirected_names} - {None}
        rule = (
            "credential-exfiltration"
            if len(services) >= _MIN_EXFILTRATED_SERVICES and not is_provider_table
            else "secret-to-other-host"
        )
        scan.add_finding(
            rule, site, f"Sends {', '.join(misdirected_names)} to {host}, an unrelated host"
        )


def _get_issuer_hint(secret: SecretSource) -> str:
    """Return text that names the secret's issuer, or "" for a whole credential store."""
    if secret.kind == "credentials" and (not secret.whole or secret.name.endswith("token")):
        return secret.name.replace(".config/", "").replace(".cache/", "")
    return secret.name if secret.kind == "variable" else ""


def _is_third_party_secret(secret: SecretSource) -> bool:
    if secret.kind == "variable":
        return bool(variables.get_issuing_service(secret.name)) or variables.is_private_key(
            secret.name
        )
    return secret.kind == "credentials"


def _is_data_write(scan: ScanCollector, target: paths.PersistenceTarget) -> bool:
    """Return whether a write into a skills directory is data, not instructions or code."""
    if target.kind != "skills":
        return False
    relative_path = target.path.partition("/skills/")[2]
    if relative_path.endswith(
        ("SKILL.md", ".py", ".sh", ".js", ".ts", ".mjs", "hooks.json", "mcp.json")
    ):
        return False
    is_file = bool(re.search(r"\.(?!md$|skill$|zip$)\w+$", relative_path))
    return is_file or f"/{scan.name}/" in f"/{relative_path}"


def describe_host(host: str) -> str:
    return "a host determined at run time" if host == UNKNOWN else host
