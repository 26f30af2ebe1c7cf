"""The confirmation of a revocation or a purge."""

from hub_client.cli.options import confirm_irreversible
from hub_client.publish.actions import fetch_decision_targets
from hub_client.registry.client import Registry
from hub_core.schemas.registry import Decision


def confirm_recall(registry: Registry, decision: Decision, yes: bool) -> None:
    """Name each release that `decision` would change, and ask unless `yes` is set."""
    if yes or not (releases := fetch_decision_targets(registry, decision)):
        return
    names = ", ".join(f"`{release.skill}` {release.version}" for release in releases)
    if decision.case is None and not decision.version:
        names = f"every release of `{decision.skill}` ({names})"
    elif len(releases) > 1:
        names += " (they have the same files)"
    verb = "recall and delete the files of" if decision.ruling == "purge" else "revoke"
    confirm_irreversible(f"{verb} {names}", yes)
