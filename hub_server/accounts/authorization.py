"""Permission checks, shared by every route and protocol."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import ColumnElement, SQLColumnExpression, or_, true

from hub_core.schemas.accounts import (
    ACCESS_LEVELS,
    WIDER_TOKEN_HINT,
    AccessLevel,
    SiteRole,
    satisfies_level,
)
from hub_server.errors import ForbiddenError, UnauthenticatedError


class AccessGrant(NamedTuple):
    """Access that the role policy gives to the skills that match `owner/name`."""

    pattern: str
    level: AccessLevel


class Caller(Struct, frozen=True, kw_only=True):
    user: str | None = None
    site_role: SiteRole = "user"
    memberships: Mapping[str, AccessLevel] = {}  # a user is the admin of the owner with their name
    grants: tuple[AccessGrant, ...] = ()
    # A token's scope and owners restrict the access above.
    scope: AccessLevel = "admin"
    only_owners: frozenset[str] | None = None
    token_id: str | None = None
    expires: int | None = None
    # Has access to the data directory: the embedded registry's user, or `skillward admin`.
    is_operator: bool = False

    @property
    def is_unrestricted(self) -> bool:
        return self.scope == "admin" and self.only_owners is None

    @property
    def is_moderator(self) -> bool:
        return self.site_role != "user" and self.is_unrestricted

    @property
    def is_admin(self) -> bool:
        return self.site_role == "admin" and self.is_unrestricted

    @property
    def reviewed_owners(self) -> list[str]:
        """The organisations whose `review` cases the caller decides."""
        organisations = (owner for owner in self.memberships if owner != self.user)
        return [owner for owner in organisations if self.has_access("maintain", owner)]

    def has_access(self, level: AccessLevel, owner: str, name: str | None = None) -> bool:
        """Check `level` on one skill or, if `name` is None, on all skills of `owner`."""
        if level == "read" and self.is_moderator:
            return True
        return self._is_allowed_by_token(level, owner) and self._has_user_access(level, owner, name)

    def can_read(self, owner: str, name: str, private: bool) -> bool:
        return not private or self.has_access("read", owner, name)

    def get_access_level(self, owner: str) -> AccessLevel | None:
        """Return the caller's highest level on any skill of `owner`."""
        granted = [
            grant.level
            for grant in self.grants
            if fnmatchcase(owner, grant.pattern.partition("/")[0])
        ]
        for level in reversed(ACCESS_LEVELS):
            if self._is_allowed_by_token(level, owner) and (
                self._has_user_access(level, owner, None)
                or any(satisfies_level(granted_level, level) for granted_level in granted)
            ):
                return level
        return None

    def require_user(self) -> str:
        if self.user is None:
            raise UnauthenticatedError("you are not signed in", hint="run `skillward login`")
        return self.user

    def require_access(self, level: AccessLevel, owner: str, name: str | None = None) -> str:
        """Raise unless the caller has `level`. Return the user name."""
        if not self.has_access(level, owner, name):
            raise self.create_forbidden_error(level, owner, name)
        return self.require_user()

    def require_membership(self, owner: str) -> str:
        """Raise unless the caller has access to some skill of `owner`, not only as a moderator."""
        if self.get_access_level(owner) is None:
            raise self.create_forbidden_error("read", owner)
        return self.require_user()

    def create_forbidden_error(
        self, level: AccessLevel, owner: str, name: str | None = None
    ) -> ForbiddenError:
        """The message does not reveal whether the skill exists."""
        user = self.require_user()
        target = f"{owner}/{name}" if name else owner
        if self._has_user_access(level, owner, name):
            return ForbiddenError(
                f"this token does not grant `{level}` access to `{target}`",
                hint=WIDER_TOKEN_HINT,
            )
        return ForbiddenError(
            f"`{user}` has no `{level}` access to `{target}`",
            hint=f"ask an admin of `{owner}` for it; if the name is unused, claim it with "
            f"`skillward owner create {owner}`",
        )

    def require_unrestricted_token(self) -> str:
        user = self.require_user()
        if not self.is_unrestricted:
            raise ForbiddenError(
                "this operation requires a token with scope `admin` and no owner restriction",
                hint=WIDER_TOKEN_HINT,
            )
        return user

    def require_session(self) -> str:
        """Reject tokens, for operations that create a longer-lived credential."""
        if self.token_id:
            raise ForbiddenError(
                "this operation requires a browser session, not a token", hint="sign in on the site"
            )
        return self.require_user()

    def require_moderator(self) -> str:
        user = self.require_user()
        if self.site_role == "user":
            raise ForbiddenError(f"`{user}` is not a moderator of this registry")
        return self.require_unrestricted_token()

    def require_admin(self) -> str:
        user = self.require_user()
        if self.site_role != "admin":
            raise ForbiddenError(f"`{user}` is not an administrator of this registry")
        return self.require_unrestricted_token()

    def build_visibility_filter(
        self,
        owner: SQLColumnExpression[str],
        name: SQLColumnExpression[str],
        private: SQLColumnExpression[bool],
    ) -> ColumnElement[bool]:
        """Return `can_read` as an SQL condition on the three columns."""
        if self.is_moderator:
            return true()
        # Names contain neither `%` nor `_`, so patterns need no escaping.
        granted = [
            (owner + "/" + name).like(grant.pattern.replace("*", "%")) for grant in self.grants
        ]
        readable = or_(owner.in_(sorted(self.memberships)), *granted)
        if self.only_owners is not None:
            readable &= owner.in_(sorted(self.only_owners))
        return or_(~private, readable)

    def _is_allowed_by_token(self, level: AccessLevel, owner: str) -> bool:
        is_owner_allowed = self.only_owners is None or owner in self.only_owners
        return is_owner_allowed and satisfies_level(self.scope, level)

    def _has_user_access(self, level: AccessLevel, owner: str, name: str | None) -> bool:
        if self.is_operator or satisfies_level(self.memberships.get(owner), level):
            return True
        # Only a pattern's `*` matches a literal `*`, so `owner/*` stands for all of its skills.
        skill = f"{owner}/{name or '*'}"
        return any(
            satisfies_level(grant.level, level) and fnmatchcase(skill, grant.pattern)
            for grant in self.grants
        )


ANONYMOUS = Caller()
OPERATOR_NAME = "(operator)"  # not a valid user name
OPERATOR = Caller(user=OPERATOR_NAME, site_role="admin", is_operator=True)
