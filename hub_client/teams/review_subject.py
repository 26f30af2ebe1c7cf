"""Fetching and scanning the skill that a reviewer is about to approve."""

from msgspec.structs import replace

from hub_client.install.approval import add_source_flag_finding
from hub_client.install.context import InstallContext
from hub_client.install.recalls import refresh_recalls
from hub_client.install.version_fetcher import VersionFetcher
from hub_client.paths import get_scan_cache_directory
from hub_client.project.lockfile import LockEntry
from hub_client.resolution.recall_checker import RecallChecker
from hub_client.sources.arguments import parse_source
from hub_core.scan.engine import scan_skill
from hub_core.scan.report import Report


def scan_review_subject(
    context: InstallContext, reference: str, skill_name: str = "", plugin_name: str = ""
) -> tuple[LockEntry, Report]:
    """A held version takes precedence over the installed one, since it is what needs approval."""
    registry_name = context.registries.select_registry().name if context.options.registry else ""
    fetcher = VersionFetcher(context, registry_name, skill_name)
    if plugin_name and (source := parse_source(context.scope, reference)).kind != "registry":
        entry, skill, _ = fetcher.fetch_requirement(replace(source, plugin=plugin_name))
    elif held := context.state.held.get(reference):
        entry, skill, _ = fetcher.fetch_entry(reference, held.entry)
    elif reference in context.lock:
        entry, skill, _ = fetcher.fetch_installed_version(reference)
    else:
        entry, skill, _ = fetcher.fetch_reference(reference)
    refresh_recalls(context, [entry])
    RecallChecker(context.refresher).check_entry(reference, entry, context.scope.global_flag)
    report = scan_skill(skill, cache_dir=get_scan_cache_directory())
    report.require_finished()
    return entry, add_source_flag_finding(report, entry)
