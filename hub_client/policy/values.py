"""Parsing the scalar values of a policy file."""

import re
from contextlib import suppress
from datetime import date
from ipaddress import ip_address
from typing import get_args

from hub_client.http.transport import normalize_url
from hub_client.policy.rules import Duration, SkillSelector
from hub_core.errors import SkillwardError
from hub_core.scan.indicators.paths import normalize_path
from hub_core.scan.indicators.variables import is_secret
from hub_core.skill.manifest import DIGEST_PATTERN
from hub_core.skill.names import SkillId, check_registry_name, slugify
from hub_core.skill.ranges import parse_range
from hub_core.trust.records import Tier
from hub_core.trust.reviews import PUBLIC_KEY_PATTERN

FORMAT = 1
OTHER_SOURCES = ("built-in", "local", "unsigned")

_SECONDS_BY_UNIT = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 7 * 86400}
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}


def parse_format(text: str) -> int:
    if text != str(FORMAT):
        raise SkillwardError(f"expected {FORMAT}, got {text}", hint="upgrade skillward")
    return FORMAT


def parse_boolean(text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        raise SkillwardError(f"`{text}` is neither true nor false", hint="write `true` or `false`")
    return _BOOLEANS[text.lower()]


def parse_duration(text: str) -> Duration:
    match = re.fullmatch(
        rf"(\d{{1,6}}) *(?:({'|'.join(_SECONDS_BY_UNIT)})s?|([hdw]))", text.lower()
    )
    if not match:
        hint = "write a number and a unit, such as `36 hours` or `7 days`"
        raise SkillwardError(f"`{text}` is not a duration", hint=hint)
    unit = next(unit for unit in _SECONDS_BY_UNIT if unit.startswith(match[2] or match[3]))
    number = int(match[1])
    return Duration(number * _SECONDS_BY_UNIT[unit], f"{number} {unit}{'s' * (number != 1)}")


def parse_registry(text: str) -> str:
    if (name := text.lower()) in OTHER_SOURCES or re.match(DIGEST_PATTERN, name):
        return name
    if "://" not in text:
        raise SkillwardError(
            f"`{text}` does not identify a registry: short names are specific to each user",
            hint=f"specify its URL or its root's digest, or one of {', '.join(OTHER_SOURCES)}",
        )
    return normalize_url(text)


def parse_owner(text: str) -> str:
    return check_registry_name(text.lower().removeprefix("@"), "owner name")


def parse_tier(text: str) -> str:
    if text.lower() not in get_args(Tier):
        raise SkillwardError(f"`{text}` is not a tier", hint=f"use {', '.join(get_args(Tier))}")
    return text.lower()


def canonicalize_host(host: str) -> str:
    """Return the canonical form of an IP address, or the IDNA encoding of a host name."""
    with suppress(ValueError):
        address = ip_address(host.strip("[]"))
        return str(getattr(address, "ipv4_mapped", None) or address)
    with suppress(UnicodeError):
        return host.rstrip(".").encode("idna").decode().lower()
    return host.rstrip(".").lower()


def parse_host(text: str) -> str:
    host = canonicalize_host(text.removeprefix("*.").removeprefix("."))
    if not re.fullmatch(r"[\w*-]+(\.[\w*-]+)*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*", host):
        hint = "write one host per entry, such as `paste.example`, with no scheme, port or path"
        raise SkillwardError(f"`{text}` is not a host", hint=hint)
    return host


def parse_variable(text: str) -> str:
    if not (match := re.fullmatch(r"\$?([\w*]+)", text)):
        hint = "write one name per entry, such as `GITHUB_TOKEN` or `AWS_*`"
        raise SkillwardError(f"`{text}` is not a variable name", hint=hint)
    if "*" not in text and not is_secret(match[1]):
        hint = "remove it: the rule would never apply, since a scan reports only secret variables"
        raise SkillwardError(f"`{text}` is not classified as a secret", hint=hint)
    return match[1].upper()


def parse_path(text: str) -> str:
    # Almost any string is a valid path, so a malformed list would silently deny nothing.
    if re.search(r"^-|[,;，、]| -?[~/.$%]", text):
        raise SkillwardError(
            f"path `{text}` contains a list separator or marker",
            hint="write it as `[first, second]`",
        )
    if re.search("[“”‘’`～]", text):
        raise SkillwardError(
            f"`{text}` has typographic characters", hint="use plain quotes and `~`"
        )
    return normalize_path(text)


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        hint = "write it as YYYY-MM-DD, such as `2027-06-30`"
        raise SkillwardError(f"`{text}` is not a date", hint=hint) from None


def parse_public_key(text: str) -> str:
    if not re.match(PUBLIC_KEY_PATTERN, text.lower()):
        # The value is not quoted, since it may be a private key that was pasted by mistake.
        hint = "use the 64 hex digits that `skillward review key` prints on the reviewer's machine"
        raise SkillwardError("the value is not a public key", hint=hint)
    return text.lower()


def parse_skill_pattern(text: str) -> SkillSelector:
    """Parse a digest, `name` or `owner/name[@range]`. Either name may contain `*`."""
    if re.match(DIGEST_PATTERN, text.lower()):
        return SkillSelector(text, digest=text.lower())
    reference, has_range, range_text = text.removeprefix("@").partition("@")
    owner, has_owner, name = reference.lower().rpartition("/")
    parts = [part.replace("*", "a") for part in ([owner, name] if has_owner else [name])]
    if not all(re.fullmatch(r"(?!-)[^\s,;:/，、]+", part) and slugify(part) for part in parts):
        raise SkillwardError(
            f"`{text}` does not identify a skill",
            hint="write one per entry: `owner/name`, `owner/name@RANGE`, a name or a whole digest",
        )
    versions = parse_range(range_text) if has_range else None
    if versions and (versions.tag or not has_owner):
        raise SkillwardError(
            f"`{text}` has a tag, or a version range without an owner",
            hint="write it as `owner/name@1.4.0` or `owner/name@<2`",
        )
    name = slugify(name) if "*" not in name else name.replace("_", "-")
    return SkillSelector(text, owner=owner, name=name, versions=versions)


def parse_exact_skill(text: str) -> SkillSelector:
    """Any skill can declare any name, so only a digest or `owner/name[@range]` is exact."""
    selector = parse_skill_pattern(text)
    if not selector.digest:
        if not selector.owner or "*" in selector.owner + selector.name:
            raise SkillwardError(
                f"`{text}` can match more than one skill",
                hint="write `owner/name`, or the digest of a skill that is in no registry",
            )
        SkillId.from_parts(selector.owner, selector.name)
    return selector
