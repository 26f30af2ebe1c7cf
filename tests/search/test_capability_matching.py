import pytest
from msgspec.structs import replace
from sqlalchemy import select

from hub_core.scan.report import Capability
from hub_server.accounts.authorization import ANONYMOUS
from hub_server.bootstrap import open_registry
from hub_server.catalog.queries import load_report
from hub_server.search.capabilities import find_uses, record_capabilities
from hub_server.storage.tables.catalog import ReleaseRow

VALUES = {
    "file": ["~/.ssh", "~/.ssh/id_rsa", "~/.ssh/id_*", "~/.aws/*", "~/.aws/sso/token", "~/[a]*"],
    "persist": ["~/.claude/skills", "~/.claude/settings.json"],
    "network": ["*.cdn.example", "api.cdn.example"],
    "env": ["*", "AWS_*"],
}


@pytest.fixture(scope="module")
def registry(server):
    context = open_registry(server.settings)
    yield context
    context.engine.dispose()


@pytest.mark.parametrize(
    ("kind", "value", "expected_values"),
    [
        ("file", "/home/ann/.ssh/id_rsa", ["~/.ssh", "~/.ssh/id_*", "~/.ssh/id_rsa"]),
        ("file", "~/.ssh/known_hosts", ["~/.ssh"]),
        ("file", "~/.ssh/", ["~/.ssh", "~/.ssh/id_*", "~/.ssh/id_rsa"]),
        ("file", "~/.aws/cli/cache/a.json", ["~/.aws/*"]),
        ("file", "~/.sshd/key", []),
        ("file", "~/anything", []),
        ("persist", "$HOME/.claude/skills/a/SKILL.md", ["~/.claude/skills"]),
        ("persist", "~/.claude", ["~/.claude/settings.json", "~/.claude/skills"]),
        ("network", "eu.cdn.example", ["*.cdn.example"]),
        ("env", "AWS_SESSION_TOKEN", ["AWS_*"]),
    ],
)
def test_lookup_matches_the_directories_and_wildcards_that_cover_a_value(
    registry, kind, value, expected_values
):
    capabilities = [Capability(k, v, "probe", 1) for k, values in VALUES.items() for v in values]
    with registry.write() as tx:
        release = tx.scalar(select(ReleaseRow).order_by(ReleaseRow.id))
        report = replace(load_report(release), capabilities=capabilities)
        record_capabilities(tx.connection(), release.id, report)

        uses = find_uses(tx.connection(), ANONYMOUS, [kind], value, 1_000, 0).results

        record_capabilities(tx.connection(), release.id, load_report(release))
    assert [use.value for use in uses if use.file == "probe"] == expected_values
