from pathlib import Path

import click

from hub_client.authoring.scaffold import create_skill
from hub_client.cli import terminal
from hub_client.cli.options import PATH, json_option


@click.command()
@click.argument("directory", metavar="NAME", type=PATH)
@click.option("-d", "--description", metavar="TEXT", help="What it does, and when to use it.")
@click.option("--scripts", is_flag=True, help="Add scripts/, for code that the agent runs.")
@click.option("--references", is_flag=True, help="Add references/, for detail read on demand.")
@click.option("--assets", is_flag=True, help="Add assets/, for templates and data.")
@click.option("--tests", is_flag=True, help="Add cases for `skillward test`.")
@json_option
def handle_new(directory: Path, description: str | None, as_json: bool, **parts: bool) -> None:
    """Create a skill in the directory NAME, which may be a path."""
    files = create_skill(
        directory, description, [part for part, is_selected in parts.items() if is_selected]
    )
    if as_json:
        terminal.print_json({"path": directory, "files": files})
        return
    for file in files:
        terminal.print_status("Created", str(directory / file))
    terminal.print_hint(f"fill in each TODO, then run `skillward lint {directory}`")
