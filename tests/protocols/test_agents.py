"""OpenClaw, Hermes and Claude Code as clients. Opt in with `-m agents`."""

import pytest
import trustme

from tests.protocols.releases import REASONS, publish, publish_unserved_release
from tests.support.isolated_clients import IsolatedClient, IsolatedServer, find_program
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY, take_snapshot, write_skill

pytestmark = pytest.mark.agents


@pytest.fixture
def openclaw(registry, machine, isolated_server):
    return IsolatedClient(
        isolated_server, machine, [find_program("openclaw")], OPENCLAW_CLAWHUB_URL=registry.url
    )


@pytest.fixture
def hermes(machine, isolated_server):
    return IsolatedClient(
        isolated_server, machine, [find_program("hermes")], HERMES_ALLOW_PRIVATE_URLS="true"
    )


def read_installed_text(client, name):
    """Concatenate all installed copies of a skill's SKILL.md."""
    return "".join(file.read_text() for file in client.machine.home.rglob(f"{name}/SKILL.md"))


def test_openclaw_searches_installs_updates_and_verifies(registry, openclaw):
    user = registry.create_user()
    name = publish(user, description="Brews sencha.")

    assert name in openclaw("skills search sencha")
    assert name in openclaw("skills search --limit 100")
    openclaw(f"skills install @{user.name}/{name}")
    assert "Take tidy notes." in read_installed_text(openclaw, name)
    publish(user, "1.1.0", name, "Second edition.")
    openclaw("skills update --all")
    assert "Second edition." in read_installed_text(openclaw, name)
    assert openclaw.json(f"skills verify {name}")["decision"] == "pass"
    assert "publisher-signed" in openclaw(f"skills verify {name} --card")


def test_openclaw_is_told_why_an_uncleared_release_is_refused(registry, moderator, openclaw):
    name = publish_unserved_release(registry.create_user(), moderator, "review")

    for line in (f"install {name}", f"install {name} --version 1.0.0", f"verify {name}"):
        assert REASONS["review"] in " ".join(
            openclaw(f"skills {line}", expect=1).replace("│", "").split()
        )

    assert read_installed_text(openclaw, name) == ""


def test_install_policy_guards_openclaws_installs_from_a_directory(machine, openclaw):
    settings = machine.run("install-policy --settings").stdout
    openclaw("config set security.installPolicy", settings)
    bodies = {"plain": "Take tidy notes.", "nosy": READS_SSH_KEY, "thief": SENDS_SSH_KEY}
    plain, review, blocked = (write_skill(machine.root / n, body) for n, body in bodies.items())
    acknowledge = "--acknowledge-install-policy-warning"

    openclaw("skills install", plain)
    assert "credential-read" in openclaw("skills install", review, expect=1)
    assert "credential-exfiltration" in openclaw("skills install", blocked, acknowledge, expect=1)
    assert [name for name in bodies if read_installed_text(openclaw, name)] == ["plain"]
    openclaw("skills install", review, acknowledge)
    assert read_installed_text(openclaw, "nosy")


def test_hermes_searches_an_owner_and_installs_a_cleared_skill_only(registry, moderator, hermes):
    user = registry.create_user()
    name = publish(user, files={"references/tea.md": "Thé 茶"})
    other, uncleared = publish(user), publish_unserved_release(user, moderator, "review")
    owner, page = f"{registry.url}/owners/{user.name}", f"{registry.url}/skills/{user.name}/{other}"

    search_output = hermes(f"skills search {owner} --source well-known")
    for scope, skill_name in ((owner, name), (page, other), (owner, uncleared)):
        hermes(
            f"skills install well-known:{scope}/.well-known/skills/{skill_name} --yes", expect=None
        )

    assert name in search_output and uncleared not in search_output
    files = take_snapshot(hermes.machine.home / ".hermes" / "skills")
    assert files[f"{name}/references/tea.md"] == "Thé 茶".encode()
    assert read_installed_text(hermes, other) and not read_installed_text(hermes, uncleared)


def check_marketplace(claude, url, user, moderator):
    hooks = {"hooks/hooks.json": '{"hooks": {}}'}
    name, uncleared = (
        publish(user, files=hooks),
        publish_unserved_release(user, moderator, "review"),
    )
    marketplace = f"skillward-{user.name}"

    claude(f"plugin marketplace add {url}/owners/{user.name}/marketplace.json")
    claude(f"plugin install {name}@{marketplace}")
    claude(f"plugin install {uncleared}@{marketplace}", expect=1)

    assert f"Skills (1)  {name}" in claude(f"plugin details {name}@{marketplace}")
    assert {path.parent.name for path in claude.machine.home.rglob("hooks")} == {name}
    publish(user, "1.1.0", name, "Second edition.")
    claude(f"plugin marketplace update {marketplace}")
    claude(f"plugin update {name}@{marketplace}")
    assert "Second edition." in read_installed_text(claude, name)


def test_claude_code_installs_from_loopback_through_npm(
    registry, moderator, machine, isolated_server
):
    find_program("npm")
    user = registry.create_user()
    # Over plain HTTP, Claude Code trusts only the npm registry that its user has chosen.
    npm_registry = f"{registry.url}/owners/{user.name}/plugins"
    claude = IsolatedClient(
        isolated_server, machine, [find_program("claude")], npm_config_registry=npm_registry
    )

    check_marketplace(claude, registry.url, user, moderator)


def test_claude_code_installs_over_https_from_a_zip(registry, moderator, machine):
    # Claude Code refuses a loopback address. This one is reserved, and only in the namespace.
    host, authority = "192.0.2.1", trustme.CA()
    authority.cert_pem.write_to_path(trusted := machine.root / "authority.pem")
    chain = authority.issue_cert(host).private_key_and_cert_chain_pem
    chain.write_to_path(certificate := machine.root / "server.pem")
    command, url = [find_program("claude")], f"https://{host}:{registry.server.port}"

    with IsolatedServer(
        registry.server, "--tls-cert", certificate, "--public-url", url, host=host
    ) as isolated_server:
        claude = IsolatedClient(isolated_server, machine, command, NODE_EXTRA_CA_CERTS=str(trusted))
        check_marketplace(claude, url, registry.create_user(), moderator)

    assert b'"archive"' in b"".join(
        take_snapshot(machine.home / ".claude/plugins/marketplaces").values()
    )
