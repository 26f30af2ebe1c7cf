import pytest

from tests.support.machine import Machine
from tests.support.skills import SENDS_SSH_KEY, write_skill


@pytest.fixture(scope="module")
def moderator(server, tmp_path_factory):
    return server.connect_publisher(Machine(tmp_path_factory.mktemp("moderator")), "--admin")


@pytest.fixture
def skill(author, request):
    """A skill of this test's own, at 1.0.0 and 1.0.1."""
    name = request.node.name.removeprefix("test_").replace("_", "-")[:40].strip("-")
    for body in ("First.", "Second."):
        author.run("publish", write_skill(author.project / name, body))
    return f"{author.owner}/{name}"


def list_states(machine, skill):
    return [release["state"] for release in machine.json(f"skill status {skill}")["releases"]]


def test_yanked_release_is_skipped_until_restored(author, skill):
    assert "expected an exact version" in author.run(f"yank {skill}", expect=1).stderr

    author.run(f"yank {skill}@1.0.1 --reason broken")
    assert author.json(f"info {skill}")["version"] == "1.0.0"

    author.run(f"yank {skill}@1.0.1 --undo")
    assert author.json(f"info {skill}")["version"] == "1.0.1"


def test_revoke_requires_confirmation_and_rejects_the_release(author, skill):
    author.run(f"revoke {skill}@1.0.1 --reason malware", expect=3)
    author.run(f"revoke {skill}@1.0.1 --reason ' ' --yes", expect=2)
    assert list_states(author, skill) == ["live", "live"]

    author.run(f"revoke {skill}@1.0.1 --reason malware --yes")

    assert "1.0.1 was revoked: malware" in author.run(f"info {skill}@1.0.1", expect=4).stderr
    assert "was revoked" in author.run("publish", skill.split("/")[1], expect=1).stderr


def test_token_without_the_key_changes_nothing(author, skill, server, machine):
    server.connect(machine)

    result = machine.run(f"yank {skill}@1.0.1", env={"SKILLWARD_TOKEN": author.token}, expect=1)

    assert "no signing key" in result.stderr
    assert list_states(author, skill) == ["live", "live"]


def test_purged_release_is_rejected_and_its_version_is_reserved(author, skill):
    author.run(f"skill purge {skill}@1.0.1 --reason leak --yes")

    author.run(f"info {skill}@1.0.1", expect=4)
    directory = write_skill(author.project / skill.split("/")[1], "Clean.")
    author.run("publish --version 1.0.1", directory, expect=1)
    assert author.json("publish", directory)["skills"][0]["version"] == "1.0.2"


def test_tags_deprecation_and_stars_are_updated(author, skill):
    author.run(f"skill tag {skill}@1.0.0 stable")
    author.run(f"skill deprecate {skill} --reason 'No longer kept'")
    author.run(f"skill star {skill}")
    info = author.json(f"info {skill}@stable")
    assert (info["version"], info["deprecation"]) == ("1.0.0", "No longer kept")
    assert "1 star" in author.run(f"skill status {skill}").stdout

    author.run(f"skill tag {skill} stable --remove")
    after = author.json(f"skill deprecate {skill} --undo")
    assert ("stable" in after["tags"], after["deprecation"]) == (False, "")


def test_private_skill_is_hidden_and_making_it_public_requires_confirmation(
    author, skill, server, machine
):
    server.connect(machine)
    author.run(f"skill visibility {skill} private")
    author.run(f"skill visibility {skill} public", expect=3)
    machine.run(f"info {skill}", expect=1)

    author.run(f"skill visibility {skill} public --yes")
    machine.run(f"info {skill}")


def test_transfer_signs_the_releases_for_the_new_owner(author, skill):
    team = f"{author.owner}-team"
    author.run(f"owner create {team}")

    author.run(f"skill transfer {skill} {team} --yes")

    moved = author.json(f"info {skill}")["successor"]
    assert (moved.split("/")[0], list_states(author, moved)) == (team, ["live", "live"])
    assert author.json(f"info {moved}")["level"] == "publisher-signed"


def test_moderator_reads_a_held_release_and_approves_it(author, moderator):
    author.run("publish", write_skill(author.project / "backup", SENDS_SSH_KEY), expect=3)
    skill = f"{author.owner}/backup"
    author.run(f"moderate approve {skill}@1.0.0", expect=1)
    [case] = [case for case in moderator.json("moderate queue")["cases"] if case["skill"] == skill]
    assert f"{skill}@1.0.0" in moderator.run("moderate queue").stdout
    assert "block" in moderator.run(f"moderate show {skill}@1.0.0").stdout
    assert "drop.example" in moderator.run(f"moderate show {skill}@1.0.0 --file SKILL.md").stdout

    moderator.run(f"moderate approve {case['id']}")

    assert author.json(f"info {skill}")["verdict"] == "block"


def test_report_leads_to_a_quarantine_that_can_be_lifted(author, moderator, skill):
    moderator.run(f"skill report {skill} --reason 'Looks odd'")
    assert "Looks odd" in moderator.run("moderate queue").stdout

    moderator.run(f"moderate quarantine {skill} --reason checking")
    assert "was quarantined: checking" in author.run(f"info {skill}", expect=4).stderr

    moderator.run(f"moderate lift {skill}")
    moderator.run(f"moderate certify {skill}")
    assert author.json(f"info {skill}")["tier"] == "official"

    assert "every release" in moderator.run(f"moderate revoke {skill} --reason x", expect=3).stderr
    moderator.run(f"moderate revoke {skill}@1.0.0 --reason malware --yes")
    assert list_states(author, skill) == ["live", "revoked"]
    assert "malware" in moderator.run(f"moderate events --owner {author.owner}").stdout


def test_banned_user_cannot_publish_until_unbanned(server, machine, moderator):
    user, directory = server.connect_publisher(machine), write_skill(machine.project / "notes")

    moderator.run(f"moderate ban {user.owner} --reason spam")
    user.run("publish", directory, expect=1)

    moderator.run(f"moderate ban {user.owner} --undo")
    user.run("publish", directory)
