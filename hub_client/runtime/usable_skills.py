"""The skills that a model may use: enabled, verified, approved and with prerequisites met."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from hub_client.agents.prerequisites import find_missing_prerequisites
from hub_client.install.runtime_check import RuntimeChecker, UsableSkill
from hub_client.project.installed import InstalledSkill
from hub_client.project.scope import InstallScope
from hub_client.runtime.scopes import ActiveScopes
from hub_core.errors import ApprovalRequiredError, SkillwardError


class UsableSkills(NamedTuple):
    skills: list[UsableSkill]
    exclusion_reasons: list[str]


def list_usable_skills(scopes: ActiveScopes) -> UsableSkills:
    """If two skills have the same name, the project's takes precedence."""
    result = UsableSkills([], [])
    enabled = {s.name: (scope, s) for scope, s in scopes.installed[::-1] if s.loaded}
    get_checker = cache(RuntimeChecker)
    for scope, installed in (enabled[name] for name in sorted(enabled)):
        try:
            package = get_checker(scope).check_skill(installed)
        except SkillwardError as error:
            result.exclusion_reasons.append(error.message)
            continue
        for usable in _iter_skills(scope, installed, package):
            try:
                result.skills.append(_require_invocable(usable))
            except SkillwardError as error:
                result.exclusion_reasons.append(error.message)
    return result


def get_usable_skill(scopes: ActiveScopes, name: str) -> UsableSkill:
    scope, installed = scopes.find_skill(name.partition(":")[0])
    package = RuntimeChecker(scope).check_skill(installed)
    for usable in _iter_skills(scope, installed, package):
        if usable.name == name or (not installed.entry.plugin and ":" not in name):
            return _require_invocable(usable)
    raise SkillwardError(f"`{name}` is not a skill; a plugin's skills are named `PLUGIN:SKILL`")


def _iter_skills(
    scope: InstallScope, installed: InstalledSkill, package: UsableSkill
) -> Iterator[UsableSkill]:
    """Yield `package`, or each skill of a plugin, named `plugin:skill` as in Claude Code."""
    name, entry = installed.name, installed.entry
    if entry.plugin is None:
        yield package
        return
    copies = {scope.get_copy_prefix(name, entry, path): path for path in installed.loaded}
    for prefix in package.skill.skill_prefixes:
        if directory := copies[""] / prefix if "" in copies else copies.get(prefix):
            skill = package.skill.extract_skill(prefix)
            yield package._replace(
                name=f"{name}:{directory.name}", skill=skill, directory=directory
            )


def _require_invocable(usable: UsableSkill) -> UsableSkill:
    frontmatter = usable.skill.document.frontmatter
    if missing := find_missing_prerequisites(frontmatter):
        raise ApprovalRequiredError(f"`{usable.name}` requires {missing[0]}", hint=missing[0].fix)
    if frontmatter.get_text("disable-model-invocation").lower() == "true":
        raise ApprovalRequiredError(f"`{usable.name}` sets `disable-model-invocation`")
    return usable
