"""Account administration for the operator. Each method is one transaction."""

from collections.abc import Sequence
from typing import NamedTuple

from hub_core.schemas.accounts import SignUp, SiteRole
from hub_server.accounts import role_policy, users
from hub_server.accounts.sign_up_rule import SignUpRule, load_rule, parse_rule, store_rule
from hub_server.context import RegistryContext
from hub_server.errors import BadRequestError


class UserSummary(NamedTuple):
    name: str
    role: SiteRole
    banned: bool
    signs_in_by: list[str]


class AccountAdministration:
    def __init__(self, context: RegistryContext) -> None:
        self._context = context

    def add_user(self, name: str, *, admin: bool) -> str:
        with self._context.write() as tx:
            return users.add_user(tx, name, admin=admin)

    def list_users(self) -> list[UserSummary]:
        with self._context.read() as tx:
            return [
                UserSummary(
                    user.name,
                    user.site_role,
                    user.banned,
                    ["password"] * bool(user.password_hash) + ["provider"] * bool(user.subject),
                )
                for user in users.list_users(tx)
            ]

    def set_role(self, name: str, role: SiteRole) -> None:
        with self._context.write() as tx:
            users.set_site_role(tx, name, role)

    def reset_user(self, name: str) -> str:
        with self._context.write() as tx:
            return users.reset_user(tx, name)

    def delete_user(self, name: str) -> None:
        with self._context.write() as tx:
            users.delete_user(tx, name)

    def allow_key_reset(self, owner: str, key: str) -> None:
        from hub_server.catalog.key_enrollment import allow_reset  # imports the scanner

        with self._context.write() as tx:
            allow_reset(tx, owner, key)

    def configure_sign_up(
        self, mode: SignUp | None, domains: Sequence[str] = (), claims: Sequence[str] = ()
    ) -> SignUp:
        """Set the sign-up mode unless `mode` is None, and return the current mode."""
        rule = parse_rule(domains, claims)
        if mode == "provider" and rule.is_empty:
            raise BadRequestError(
                "`sign-up provider` needs a domain or a claim to restrict who can sign up",
                hint="add `--domain example.com` or `--claim NAME=VALUE`",
            )
        if mode != "provider" and not rule.is_empty:
            raise BadRequestError("`--domain` and `--claim` apply only to `sign-up provider`")
        with self._context.write() as tx:
            if mode:
                users.set_sign_up_mode(tx, mode)
                store_rule(tx, rule)
            return users.get_sign_up_mode(tx)

    def get_sign_up_rule(self) -> SignUpRule:
        with self._context.read() as tx:
            return load_rule(tx)

    def configure_access_policy(self, source: bytes | None) -> role_policy.RolePolicy:
        """Replace the policy unless `source` is None, and return the current policy."""
        with self._context.write() as tx:
            if source is not None:
                role_policy.store_policy(tx, role_policy.parse_policy(source))
            return role_policy.load_policy(tx)
