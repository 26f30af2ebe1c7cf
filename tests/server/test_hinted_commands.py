"""Runs the commands in the registry's errors and on its pages, and checks what they achieve."""

import html
import re

import pytest

from hub_server.catalog.cases import BAN_REASON
from tests.support.api_client import (
    RegistryClient,
    RegistryFixture,
    generate_unique_name,
    make_unique_skill,
)
from tests.support.browser_client import AccountClient, AccountSite, Browser
from tests.support.cli_client import CliUser
from tests.support.skills import READS_SSH_KEY, write_skill


@pytest.fixture(scope="module")
def user(server, tmp_path_factory):
    """A registry administrator's machine. `user.client` calls the API with the same token."""
    user = server.connect_publisher(CliUser(tmp_path_factory.mktemp("user")), "--admin")
    user.run(f"owner create {user.owner}-team")
    user.client = RegistryClient(RegistryFixture(server), user.owner, user.token)
    return user


@pytest.fixture(scope="module")
def skill(user):
    """The name of a public skill of `user`, with versions 1.0.0 and 1.1.0."""
    for version in ("1.0.0", "1.1.0"):
        directory = write_skill(user.root / version / "notes", f"By {user.owner}, {version}.")
        user.run("publish", directory, "--version", version)
    return f"{user.owner}/notes"


def list_commands(text):
    return [" ".join(line.split()) for line in re.findall(r"`skillward ([^`]+)`", text)]


def get_command(client, method, path, body=None):
    """Return the first command in the error that the request ends in."""
    response = client.send(method, path, body)
    assert not response.ok, response.text
    return list_commands(response.text)[0]


def list_page_commands(response):
    return list(map(html.unescape, re.findall(r"<code>skillward ([^<]+)</code>", response.text)))


def build_download_path(release):
    owner, name = release["skill"].split("/")
    return f"/api/v1/download?slug={name}&ownerHandle={owner}&version={release['version']}"


@pytest.mark.parametrize(
    ("method", "path", "expected_output"),
    [
        ("GET", "/v1/skills/{skill}-typo", "starter/"),
        ("GET", "/v1/skills/{skill}/releases/9.0.0", "1.1.0"),
        ("GET", "/v1/skills/{skill}/releases/1.0.0/files/absent.md", "SKILL.md"),
        ("DELETE", "/v1/tokens/absent", "admin"),
        ("DELETE", "/v1/owners/{owner}-team/members/absent", "admin"),
    ],
)
def test_missing_item_names_a_listing(user, skill, method, path, expected_output):
    command = get_command(user.client, method, path.format(skill=skill, owner=user.owner))

    assert expected_output in user.run(command).stdout


def test_unused_owner_name_can_be_claimed(user, registry, server, tmp_path):
    names = generate_unique_name("unused"), generate_unique_name("unused")
    publisher = server.connect_publisher(CliUser(tmp_path))
    client = RegistryClient(registry, publisher.owner, publisher.token)
    upload_error = client.switch_owner(names[0]).upload(expect=403)

    publisher.run(list_commands(upload_error["hint"])[0])
    publisher.run(get_command(client, "GET", f"/v1/owners/{names[1]}"))

    owners = {membership["owner"] for membership in client.get("/v1/me")["owners"]}
    assert owners == {publisher.owner, *names}


def test_unsigned_upload_with_another_visibility_is_published_and_signed(user):
    user.run("publish", write_skill(user.root / "diary", f"By {user.owner}."))
    upload = make_unique_skill("diary"), "2.0.0"

    user.run(list_commands(user.client.upload(*upload, private=True, expect=409)["hint"])[0])
    release = user.client.publish(*upload, private=True)
    user.run(get_command(user.client, "GET", build_download_path(release)), "--yes")

    assert (release["state"], user.client.get_release_info(release)["state"]) == ("waiting", "live")


def test_unsigned_deletion_is_completed_and_undone(user):
    user.run("publish", write_skill(user.root / "journal", f"A journal by {user.owner}."))
    release = {"skill": f"{user.owner}/journal", "version": "1.0.0"}
    path, body = "/api/v1/skills/journal", {"ownerHandle": user.owner}
    download_path = f"/api/v1/download?slug=journal&ownerHandle={user.owner}"

    user.run(get_command(user.client, "DELETE", path, body))

    assert user.client.get_release_info(release)["state"] == "yanked"
    for request in [("DELETE", path, body), ("GET", download_path)]:
        assert "yanked" in user.run(get_command(user.client, *request)).stdout
    undo_command = get_command(user.client, "POST", f"{path}/undelete", body)
    user.run(undo_command.replace("VERSION", "1.0.0"))
    assert user.client.get_release_info(release)["state"] == "live"


def test_release_with_findings_is_installed_after_a_review(user, ann):
    release = ann.publish(make_unique_skill("uncleared", READS_SSH_KEY))
    command = get_command(ann, "GET", build_download_path(release))

    user.run_hinted_command(user.run(command, expect=3))

    assert "uncleared" in user.enabled


def test_recalled_release_names_the_other_versions(user, ann, stranger):
    release = ann.publish(make_unique_skill("recalled"))
    ann.publish(make_unique_skill("recalled"), "1.0.1")
    ann.submit_action("revoke", name="recalled", version="1.0.0", reason="It leaks a key")

    for path in (
        build_download_path(release),
        ann.build_path("/releases/1.0.0/archive", "recalled"),
    ):
        assert "1.0.1" in user.run(get_command(stranger, "GET", path)).stdout


def test_stale_action_names_the_current_state(user, ann):
    ann.publish()
    stale_request = ann.build_signed_action("yank", version="1.0.0")
    ann.submit_action("deprecate", reason="Use another skill")

    command = get_command(ann, "POST", ann.build_path("/actions"), stale_request)

    assert "Use another skill" in user.run(command).stdout


def test_unknown_case_names_the_queue(user, ann):
    release = ann.publish()
    user.client.call("POST", ann.build_path("/reports"), {"reason": "It looks odd"})

    command = list_commands(user.run("moderate approve 999999", expect=1).stderr)[0]

    assert release["skill"] in user.run(command).stdout


def test_ban_is_listed_as_a_quarantine_and_ended_by_the_hint(user, ann, registry):
    other_author = registry.create_user()
    release, other_release = ann.publish(), other_author.publish()
    user.run(f"moderate quarantine {other_release['skill']} --reason 'Under review'")
    user.run(f"moderate ban {ann.name} --reason Spam")

    rows = [line.split(None, 2) for line in user.run("moderate quarantines").stdout.splitlines()]
    latest, previous, *_ = user.json("moderate quarantines")["quarantines"]
    refusal = user.run(f"moderate lift {release['skill']}", expect=1)
    user.run(list_commands(refusal.stderr)[0])

    assert [other_release["skill"], user.owner, "Under review"] in rows
    assert [f"{release['skill']}@1.0.0", user.owner, BAN_REASON] in rows
    assert (latest["skill"], previous["skill"]) == (release["skill"], other_release["skill"])
    assert ann.get_release_info(release)["state"] == "live"
    assert release["skill"] not in user.run("moderate quarantines").stdout


def test_only_a_moderator_lists_quarantines(user, ann):
    refusal = user.run("moderate quarantines", env={"SKILLWARD_TOKEN": ann.token}, expect=1)

    assert "moderator" in refusal.stderr


def test_keys_page_approves_and_withdraws_a_key(user, server, tmp_path):
    team, member = generate_unique_name("team"), server.connect_publisher(CliUser(tmp_path))
    user.run("owner create", team)
    user.run(f"owner add-member {team} {member.owner} --role publish")
    key_id = re.search(r"key approve (\w+)", member.run(f"key create --owner {team}").stderr)[1]
    browser = AccountClient(AccountSite(server), user.owner, user.token).open_browser()

    def get_key_state():
        keys = user.client.get(f"/v1/owners/{team}/keys")["keys"]
        return next(key["state"] for key in keys if key["id"] == key_id)

    user.run(list_page_commands(browser.open("/settings/keys"))[0].replace("ID", key_id))
    assert get_key_state() == "active"
    user.client.call("DELETE", f"/v1/owners/{team}/members/{member.owner}")
    user.run(list_page_commands(browser.open("/settings/keys"))[0], "--yes")
    assert get_key_state() == "withdrawn"


def test_comparison_page_names_a_complete_diff(user, ann):
    for version, prefix in (("1.0.0", "old"), ("2.0.0", "new")):
        text = "".join(f"{prefix} {number}\n" for number in range(1600))
        ann.publish(make_unique_skill(files={"data.txt": text}), version)

    page = ann.send("GET", f"/skills/{ann.owner}/notes/compare?old=1.0.0&new=2.0.0")

    assert "+new 1599" not in page.text
    assert "+new 1599" in user.run(list_page_commands(page)[0]).stdout


def test_operator_resets_and_deletes_a_user(server, registry):
    client, site = registry.create_user(keyed=False), AccountSite(server)
    AccountClient(site, client.name, client.token).open_browser()
    browser = Browser(server.url)
    refusal = server.run_admin("add-user", client.name, expect=1)

    for command in (
        list_page_commands(browser.open("/signin"))[0].replace("NAME", client.name),
        list_commands(refusal.stderr)[0],
    ):
        token = server.run_admin(command.removeprefix("admin ")).stdout.strip()
        assert AccountClient(site, client.name, token).open_browser().user == client.name
    client = RegistryClient(registry, client.name, token)
    command = get_command(client, "DELETE", f"/v1/owners/{client.name}")
    server.run_admin(command.removeprefix("admin "), "--yes")
    client.get("/v1/me", expect=401)
