"""Resolves a slug, with an optional owner, to one skill."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Query
from sqlalchemy import select

from hub_core.skill.names import SkillId, is_registry_name, normalize_name
from hub_server.accounts.authorization import Caller
from hub_server.catalog.queries import LATEST, can_see
from hub_server.context import Transaction
from hub_server.errors import NotFoundError
from hub_server.protocols.cleared_releases import (
    ClearedRelease,
    build_page_url,
    find_cleared_release,
)
from hub_server.protocols.responses import StructuredResponseError
from hub_server.storage.tables.catalog import SkillRow

API_PREFIX = "/api/v1"


class SlugReference(NamedTuple):
    slug: str
    owner: str | None = None
    version: str | None = None  # or a tag

    def resolve_skill(
        self, tx: Transaction, caller: Caller, *, prefer_own: bool = False
    ) -> SkillRow:
        """Raise if several owners use the slug, unless `prefer_own` selects the caller's."""
        skills = [
            skill
            for skill in self._find_skills(tx)
            if self.owner in (None, "", skill.owner) and can_see(caller, skill)
        ]
        skills = [skill for skill in skills if not skill.transferred] or skills
        if prefer_own:
            skills = [skill for skill in skills if skill.owner == caller.user] or skills
        if len(skills) > 1:
            raise _create_ambiguity_error(tx, [skill.ref for skill in skills])
        if not skills:
            # `clawhub publish` detects a new skill by the prefix "Skill not found".
            raise NotFoundError(
                f"Skill not found: `{f'@{self.owner}/' if self.owner else ''}{self.slug}`",
                hint="check the name with a search; a private skill needs a token",
            )
        return skills[0]

    def resolve_release(self, tx: Transaction, caller: Caller) -> ClearedRelease:
        skill = self.resolve_skill(tx, caller)
        return find_cleared_release(tx, caller, skill.ref, self.version or LATEST)

    def _find_skills(self, tx: Transaction) -> list[SkillRow]:
        if not is_registry_name(self.slug):
            return []
        query = select(SkillRow).filter_by(
            normalized_name=normalize_name(self.slug), name=self.slug
        )
        return list(tx.scalars(query.order_by(SkillRow.owner)))


async def _parse_reference(
    slug: str,
    owner: Annotated[str | None, Query(alias="ownerHandle")] = None,
    version: str | None = None,
    tag: str | None = None,
) -> SlugReference:
    return SlugReference(slug, owner, version or tag)


RequestedSlug = Annotated[SlugReference, Depends(_parse_reference)]


def _create_ambiguity_error(tx: Transaction, refs: list[SkillId]) -> StructuredResponseError:
    matches = [
        {
            "ownerHandle": ref.owner,
            "slug": ref.name,
            "ref": f"@{ref}",
            "url": build_page_url(tx, ref),
        }
        for ref in refs
    ]
    message = f"Several owners have a skill `{refs[0].name}`. Name one, such as `@{refs[0]}`."
    body = {"code": "AMBIGUOUS_SKILL_SLUG", "message": message, "slug": refs[0].name}
    return StructuredResponseError(409, body | {"matches": matches})
