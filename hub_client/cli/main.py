"""The root command. A subcommand's module is imported only when that subcommand runs."""

import atexit
import gc
import io
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module

import click

from hub_client.cli import terminal
from hub_client.cli.options import ExitCode
from hub_core.errors import SkillwardError, SkillwardWarning
from hub_core.formatting import escape_invalid_bytes, is_utf8

# Each name is a module of this package that defines `handle_<name>`.
SECTIONS = {
    "Find": {
        "search": "Search a registry",
        "info": "Show a skill's signer, capabilities, versions and files",
        "diff": "Show what changed between two versions: capabilities, signer, then text",
    },
    "Install": {
        "add": "Scan and install skills from GitHub or a URL, as `npx skills add` takes them",
        "install": "Verify, scan and enable skills, or restore the project's",
        "update": "Update skills, asking for approval only of what is new",
        "outdated": "List installed skills that have newer versions",
        "rollback": "Restore the version from before the last update",
        "pin": "Keep a skill at its installed version",
        "remove": "Remove skills",
        "list": "List installed skills",
        "enable": "Approve a skill and copy it into the agents' directories",
        "disable": "Remove a skill's copies from the agents' directories",
        "adopt": "Manage skills that another tool installed",
        "doctor": "Diagnose why an agent would not load a skill",
        "cache": "Show or prune the cache",
    },
    "Check": {
        "scan": "Report skills' capabilities and findings",
        "explain": "Describe a scanner rule",
        "verify": "Compare installed files with the lockfile",
        "audit": "Assess every skill that an agent here would load",
        "guard": "Check each skill inside the agent, through the agent's hooks",
        "sbom": "Print a CycloneDX bill of materials",
        "install-policy": "Respond to OpenClaw's install policy hook",
    },
    "Author": {
        "new": "Create a skill",
        "lint": "Check skills against the specification and each agent",
        "test": "Run the cases that a skill ships",
        "pack": "Create a skill's archive, or list its files",
        "publish": "Scan, sign and upload skills",
        "import": "Publish skills from a repository, a directory or another registry",
        "sign": "Sign an upload that is waiting for its owner",
        "yank": "Exclude a release from new installs",
        "revoke": "Recall a release from everyone who installed it",
        "skill": "Tag, deprecate, transfer or report a published skill",
    },
    "Team": {
        "review": "Approve a skill once, for every machine that trusts your key",
        "who-has": "Show who in an organisation has a release, and what it could read",
    },
    "Use": {
        "context": "Show what skills cost in each agent's context",
        "run": "Run a skill's script in a sandbox",
        "mcp": "Serve the enabled skills to an MCP client",
    },
    "Account": {
        "registry": "Add, list or remove registries",
        "login": "Sign in to a registry and enroll a signing key",
        "logout": "Delete a registry's saved token",
        "key": "Manage signing keys",
        "token": "Manage access tokens",
        "owner": "Manage organisations and their members",
    },
    "Operate": {
        "serve": "Run a registry",
        "moderate": "Process a registry's moderation queue",
        "admin": "Administer a registry's data",
    },
}
SUMMARIES = {name: summary for section in SECTIONS.values() for name, summary in section.items()}


class LazyCommandGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(SUMMARIES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in SUMMARIES:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"{__package__}.{name}"), f"handle_{name}")
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in SUMMARIES and not ctx.resilient_parsing:
            raise click.NoSuchCommand(args[0], possibilities=SUMMARIES, ctx=ctx)
        return args[0], self.get_command(ctx, args[0]), args[1:]

    def invoke(self, ctx: click.Context) -> object:
        try:
            ctx.meta[terminal.JSON_PENDING] = "--json" in ctx.args
            _check_input_encoding(ctx)
            del ctx.meta[terminal.JSON_PENDING]  # the command's own option parser decides
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click exits silently, as `| head` expects
        except (SkillwardError, OSError, UnicodeEncodeError) as exception:
            error = (
                exception if isinstance(exception, SkillwardError) else _translate_error(exception)
            )
            terminal.print_error(error)
            if ctx.meta.get(terminal.JSON_PENDING):
                terminal.print_json(
                    {"errors": [error.message], "error": terminal.serialize_error(error)}
                )
            ctx.exit(ExitCode.from_error(error))

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, SUMMARIES))
        for title, section in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), text) for name, text in section.items()])


@click.group(
    cls=LazyCommandGroup,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="skillward", message="skillward %(version)s")
def main() -> None:
    """Install and publish agent skills. Nothing is enabled until it is verified and scanned."""


def run() -> None:
    if sys.platform == "win32":  # child processes must not search the working directory either
        os.environ["NoDefaultCurrentDirectoryInExePath"] = "1"  # noqa: SIM112
    # Most commands end before they create much garbage, so collections during imports and at exit
    # would waste tens of ms.
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, a pipe or file would get the ANSI code page.
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    warnings.simplefilter("default", SkillwardWarning)
    warnings.showwarning = lambda message, *_, **__: terminal.print_warning(str(message))
    main(prog_name="skillward")


def _check_input_encoding(ctx: click.Context) -> None:
    """Paths go into lockfiles, state and reports, so reject these before anything is written."""
    if (encoding := sys.getfilesystemencoding()) != "utf-8":
        # Python would convert the UTF-8 file names of skills and lockfiles to other bytes.
        raise SkillwardError(
            f"the locale's encoding for file names is {encoding}; expected UTF-8",
            hint="set PYTHONUTF8=1, or use a UTF-8 locale such as LC_ALL=C.UTF-8",
        )
    inputs = [("the argument", argument) for argument in ctx.args]
    inputs.append(("the home directory", os.path.expanduser("~")))
    inputs.append(("SKILLWARD_HOME", os.environ.get("SKILLWARD_HOME", "")))
    with suppress(FileNotFoundError):
        inputs.append(("the working directory", os.getcwd()))
    for label, text in inputs:
        if not is_utf8(text):
            raise _build_encoding_error(label, text)


def _build_encoding_error(label: str, text: str) -> SkillwardError:
    return SkillwardError(
        f"{label} `{escape_invalid_bytes(text)}` is not valid UTF-8",
        hint="rename the file or directory in UTF-8, or set the terminal to UTF-8 for typed text",
    )


def _translate_error(error: OSError | UnicodeEncodeError) -> SkillwardError:
    if isinstance(error, UnicodeEncodeError):
        if is_utf8(error.object):
            raise error
        excerpt = error.object[max(error.start - 200, 0) : error.end + 60]
        return _build_encoding_error("the path or text", excerpt)
    location = f": `{os.fsdecode(error.filename)}`" if isinstance(error.filename, str) else ""
    hint = "check the path, its permissions and the free space, then run the command again"
    return SkillwardError(f"{error.strerror or error}{location}", hint=hint)
