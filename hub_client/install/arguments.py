"""`install` and `add`: running the pipeline on the sources that the user named."""

from collections.abc import Iterator, Sequence

from hub_client.install.collections import update_collections
from hub_client.install.context import InstallContext
from hub_client.install.models import (
    InstallResult,
    RequestBatch,
    TargetOptions,
)
from hub_client.install.pipeline import run_pipeline
from hub_client.install.requests import build_install_batch
from hub_client.project.config import Requirement
from hub_core.errors import SkillwardError
from hub_core.skill.names import slugify


def install_sources(
    context: InstallContext, sources: Sequence[str], options: TargetOptions
) -> Iterator[InstallResult]:
    offered: dict[str, Sequence[str]] = {}
    optional_names: set[str] = set()
    results: list[InstallResult] = []

    def build_batch(current: InstallContext) -> RequestBatch:
        batch = build_install_batch(current, sources, options)
        offered.update(batch.collections)
        optional_names.update(request.name for request in batch.requests if request.is_optional)
        return batch

    try:
        results.extend(run_pipeline(context, build_batch))  # keeps those before an exception
    finally:
        deselected = optional_names & {r.name for r in results if r.action == "skipped"}
        # A source of which the user selected a part is not a collection, and the failures of
        # its uninstalled skills are only warnings.
        partial = {location: names for location, names in offered.items() if deselected & {*names}}
        unrequested = {name for names in partial.values() for name in names}
        for result in results:
            if result.action == "failed" and not result.old and slugify(result.name) in unrequested:
                result = result._replace(action="skipped", is_resolved=True)
            elif result.error and not (result.entry or result.old):
                _suggest_other_command(context, result.name, result.error, sources, options)
            yield result
    if sources:
        update_collections(context, {key: offered[key] for key in offered if key not in partial})


def _suggest_other_command(
    context: InstallContext,
    name: str,
    error: SkillwardError,
    sources: Sequence[str],
    options: TargetOptions,
) -> None:
    """`name` is the failed source itself, or the name of its registry skill."""
    from hub_client.sources.hints import suggest_github, suggest_registry

    flags = context.scope.global_flag.split()
    flags += [part for skill in options.skill_names for part in ("--skill", skill)]
    flags += [part for agent in options.agents for part in ("--agent", agent)]
    for text in sources:
        if name in (text, options.alias, Requirement(text).skill.partition("/")[2]):
            if options.syntax == "add":
                suggest_registry(error, text, ["install", text, *flags])
            else:
                suggest_github(error, text, ["add", text, *flags])
