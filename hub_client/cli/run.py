import shlex
from pathlib import Path

import click

from hub_client.cli import terminal
from hub_client.cli.options import global_option
from hub_client.install.runtime_check import RuntimeChecker
from hub_client.runtime.network_connector import ConnectionRefusal
from hub_client.runtime.network_proxy import FilteringProxy
from hub_client.runtime.network_rules import derive_network_rules
from hub_client.runtime.sandbox import run_script
from hub_client.runtime.sandbox_permissions import derive_permissions
from hub_client.runtime.scopes import ActiveScopes

_MAX_HOSTS_IN_HINT = 5


@click.command(context_settings={"allow_interspersed_args": False})
@click.argument("name")
@click.argument("script")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
@click.option("--env", "variables", multiple=True, metavar="NAME", help="Also pass this variable.")
@click.option(
    "--allow-host",
    "extra_hosts",
    multiple=True,
    metavar="HOST[:PORT]",
    help="Also allow this host, even if it is local. `*` allows every public host.",
)
@global_option
def handle_run(
    name: str,
    script: str,
    arguments: tuple[str, ...],
    variables: tuple[str, ...],
    extra_hosts: tuple[str, ...],
    user_scope: bool,
) -> None:
    """Run a script of an enabled skill in a sandbox, and exit as it does.

    The script can access the working directory and the approved variables, files and hosts.
    Options go before NAME; arguments after SCRIPT are passed to the script. A script that an
    agent runs directly is not sandboxed.
    """
    scope, installed = ActiveScopes(user_scope).find_skill(name)
    usable = RuntimeChecker(scope).check_skill(installed)
    capabilities = usable.entry.capabilities
    rules = derive_network_rules(usable.skill, capabilities.get("network", ()), extra_hosts)
    options: list[str] = []

    def report_refusal(refusal: ConnectionRefusal) -> None:
        terminal.print_warning(str(refusal))
        option = f"--allow-host {shlex.quote(str(refusal.destination))}"
        if refusal.is_allowable and option not in options and len(options) < _MAX_HOSTS_IN_HINT:
            options.append(option)

    permissions = derive_permissions(capabilities, Path.cwd(), variables)
    permissions = permissions._replace(proxy=FilteringProxy(rules, report_refusal))
    arguments = arguments[1:] if arguments[:1] == ("--",) else arguments
    exit_code = run_script(usable.skill, script, arguments, permissions)
    if options:
        terminal.print_hint(
            f"if you expected the connection, add `{' '.join(options)}` before the skill's name"
        )
    click.get_current_context().exit(exit_code)
