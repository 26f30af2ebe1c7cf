"""`skillward import`"""

import click

from hub_client.account.lookup import get_default_owner
from hub_client.account.registries import select_registry
from hub_client.cli.options import account_registry_option, json_option
from hub_client.cli.pack import allow_secret_option
from hub_client.cli.publish import parse_owner_name, report_results
from hub_client.migration.import_sources import find_candidates
from hub_client.migration.importer import Importer, ImportOverrides
from hub_client.publish.publisher import PublishOptions
from hub_core.errors import SkillwardError
from hub_core.formatting import truncate_text


@click.command("import")
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--owner", help="Import under this owner [default: your user name].")
@click.option("--from", "url", metavar="URL", help="The registry that `clawhub:` refers to.")
@click.option(
    "--skill",
    "selected_names",
    multiple=True,
    metavar="NAME",
    help="Import only this directory or slug.",
)
@click.option("--private", is_flag=True, help="Restrict new skills to the owner's members.")
@click.option(
    "--license", "license_name", default="", help="For skills with no detectable license."
)
@click.option("--new-origin", is_flag=True, help="Allow a skill's origin to change.")
@click.option("--allow-flagged", is_flag=True, help="Import skills marked as suspicious.")
@click.option("--dry-run", is_flag=True, help="Check and scan, but upload nothing.")
@allow_secret_option
@account_registry_option
@json_option
def handle_import(
    sources: tuple[str, ...],
    owner: str | None,
    url: str | None,
    selected_names: tuple[str, ...],
    private: bool,
    license_name: str,
    new_origin: bool,
    allow_flagged: bool,
    dry_run: bool,
    allowed_secrets: tuple[str, ...],
    registry_name: str | None,
    as_json: bool,
) -> None:
    """Scan, sign and publish skills from other sources. Unchanged skills are skipped.

    \b
      skillward import https://git.example/team/skills.git --owner acme
      skillward import ./old-skills
      skillward import clawhub:owner/slug
      skillward import 'clawhub:*' --from https://old-hub.example
    """
    candidates = [c for text in dict.fromkeys(sources) for c in find_candidates(text.strip(), url)]
    names = [candidate.name for candidate in candidates]
    if unknown := [name for name in selected_names if name not in names]:
        available = truncate_text(", ".join(names), 1000)
        raise SkillwardError(
            f"the source has no skill `{unknown[0]}`", details={"skills": available}
        )
    selected = [c for c in candidates if not selected_names or c.name in selected_names]
    registry = select_registry(registry_name)
    owner = get_default_owner(registry) if owner is None else parse_owner_name(owner)
    overrides = ImportOverrides(license_name.strip(), allowed_secrets, allow_flagged, new_origin)
    importer = Importer(
        registry, PublishOptions(owner, dry_run=dry_run, private=private), overrides
    )
    outcomes = importer.import_skills(selected)
    report_results(outcomes, len(selected), registry, dry_run=dry_run, as_json=as_json)
