"""Running every check on a skill."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from hub_client.authoring.lint import references, requirements, size_limits, spec
from hub_client.authoring.lint.diagnostics import Diagnostic, LintTarget
from hub_core.errors import SkillwardError
from hub_core.skill.compatibility import parse_leniently
from hub_core.skill.models import Skill
from hub_core.skill.paths import SKILL_FILE

if TYPE_CHECKING:
    from hub_core.scan.report import Capability


def check_dependencies(skill: LintTarget) -> Iterator[Diagnostic]:
    if not (dependencies := skill.document.dependencies):
        return
    from hub_core.skill.names import SkillId
    from hub_core.skill.ranges import parse_range

    line = skill.get_line("metadata", "skillward", "dependencies")
    for name, version_range in dependencies.items():
        try:
            SkillId.parse(name)
            parse_range(version_range)
        except SkillwardError as error:
            yield Diagnostic("dependency", "error", line, error.message, error.hint or "")


_CHECKS = (
    *(spec.check_compatibility, spec.check_name, spec.check_fields, spec.check_yaml_style),
    *(size_limits.check_description, size_limits.check_body),
    *(requirements.check_requirements, references.check_references, check_dependencies),
)


def lint_skill(
    skill: Skill,
    directory_name: str,
    capabilities: "Iterable[Capability]" = (),
    file_name: str = SKILL_FILE,
) -> list[Diagnostic]:
    """Return all diagnostics in line order. `capabilities` come from the skill's scan."""
    document, issues = parse_leniently(skill.files[SKILL_FILE].data, file_name)
    target = LintTarget(document, issues, directory_name, skill.files)
    problems = [problem for check in _CHECKS for problem in check(target)]
    return sorted(problems, key=lambda problem: problem.line) + check_undeclared_capabilities(
        capabilities
    )


def check_undeclared_capabilities(capabilities: "Iterable[Capability]") -> list[Diagnostic]:
    # A grant is declared by its own frontmatter field.
    undeclared = {
        (capability.kind, capability.value): capability
        for capability in reversed(list(capabilities))
        if not capability.declared and capability.kind != "grant"
    }
    programs = [
        capability
        for capability in reversed(undeclared.values())
        if capability.kind == "exec" and capability.value != "?"
    ]
    problems = [
        Diagnostic(
            "undeclared-power",
            "warning",
            capability.line,
            f"uses {capability.kind} `{capability.value}` and does not declare it",
            f'list "{capability.value}" under `metadata.skillward.{capability.kind}`',
            capability.file,
        )
        for capability in reversed(undeclared.values())
        if capability.kind != "exec" or capability.value == "?"
    ]
    if programs:
        first, names = programs[0], ", ".join(f"`{capability.value}`" for capability in programs)
        problem = f"runs undeclared programs: {names}"
        fix = "list them under `metadata.skillward.exec`"
        problems.append(
            Diagnostic("undeclared-power", "note", first.line, problem, fix, first.file)
        )
    return problems
