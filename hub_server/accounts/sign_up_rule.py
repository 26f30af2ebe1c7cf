"""The rule that selects which OpenID accounts may sign up in `provider` mode."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from hub_server.accounts.oidc import get_claim_values
from hub_server.context import Transaction
from hub_server.errors import BadRequestError
from hub_server.storage.tables.accounts import OptionRow

_OPTION_NAME = "sign-up-rule"
_GOOGLE_ISSUERS = ("https://accounts.google.com", "accounts.google.com")


class SignUpRule(msgspec.Struct):
    """An account needs one of `domains`, and one listed value of each of `claims`."""

    domains: list[str] = []
    claims: dict[str, list[str]] = {}

    @property
    def is_empty(self) -> bool:
        return not (self.domains or self.claims)

    def accepts_claims(self, claims: Mapping[str, Any]) -> bool:
        if self.is_empty or (self.domains and _get_verified_domain(claims) not in self.domains):
            return False
        return all(
            set(values) & set(get_claim_values(claims, name))
            for name, values in self.claims.items()
        )


def parse_rule(domains: Iterable[str], claims: Iterable[str]) -> SignUpRule:
    rule = SignUpRule()
    for text in domains:
        domain = text.strip().removeprefix("@").lower()
        if not re.fullmatch(r"[\w-]+(\.[\w-]+)+", domain):
            raise BadRequestError(f"`{text}` is not a domain", hint="write `--domain example.com`")
        rule.domains.append(domain)
    for text in claims:
        name, _, value = map(str.strip, text.partition("="))
        if not (name and value):
            raise BadRequestError(
                f"`{text}` is not NAME=VALUE", hint="write `--claim groups=staff`"
            )
        rule.claims.setdefault(name, []).append(value)
    return rule


def load_rule(tx: Transaction) -> SignUpRule:
    option = tx.get(OptionRow, _OPTION_NAME)
    return msgspec.json.decode(option.value, type=SignUpRule) if option else SignUpRule()


def store_rule(tx: Transaction, rule: SignUpRule) -> None:
    tx.merge(OptionRow(name=_OPTION_NAME, value=msgspec.json.encode(rule).decode()))


def _get_verified_domain(claims: Mapping[str, Any]) -> str:
    # A personal Google account can have a verified address at any domain, but has no `hd`.
    if claims.get("iss") in _GOOGLE_ISSUERS:
        return str(claims.get("hd", "")).lower()
    if get_claim_values(claims, "email_verified") != ["true"]:
        return ""
    _, separator, domain = str(claims.get("email", "")).rpartition("@")
    return domain.lower() if separator else ""
