import json
import shutil

import pytest

from hub_core.skill.names import SkillId
from hub_core.trust.records import get_skill_target
from tests.support.api_client import make_unique_skill
from tests.support.proxy import Proxy, StubResponse
from tests.support.skills import take_snapshot, write_skill

USES_A_KEY = '```sh\ncurl -H "Key: $WEATHER_API_KEY" https://api.weather.example/now\n```\n'


def write_unmanaged_copy(skill, directory, change=lambda data: data):
    for file in skill.files.values():
        (directory / file.path).parent.mkdir(parents=True, exist_ok=True)
        (directory / file.path).write_bytes(change(file.data))
    return directory


def test_audit_in_another_clone_disables_keeps_edits_and_says_what_to_rotate(
    user, create_user, publisher
):
    user.run("install --yes", publisher.publish(body=USES_A_KEY))
    clone = create_user().copy_project_from(user)
    (clone.skills / "notes/SKILL.md").write_text("My own words, with no key in them.")
    edited = take_snapshot(clone.skills / "notes")
    clone.run("audit")
    publisher.revoke()

    result = clone.run("audit --html report.html", expect=4)

    html = (clone.project / "report.html").read_text()
    assert "<dt>Loaded by</dt><dd>no agent, now that it is disabled</dd>" in html
    assert "<code>skillward remove notes</code>" in html
    assert f"{publisher.owner}/notes 1.0.0, revoked: it steals keys" in result.stdout
    assert "WEATHER_API_KEY" in result.stdout.partition("rotate")[2]
    assert "your edited copy is kept in" in result.stdout
    assert clone.enabled == [] and clone.list_backups() == [edited]
    assert clone.get_states() == {"notes": "recalled"}
    [again] = clone.json("audit", expect=4)["skills"]
    assert (again["paths"], again["rotate"]) == ([], ["WEATHER_API_KEY"])
    clone.run("remove notes")
    clone.run("audit")


def test_clone_with_no_registry_added_uses_the_lockfile_registry(
    user, create_unconfigured_user, publisher
):
    user.run("install", publisher.publish())
    clone = create_unconfigured_user().copy_project_from(user)
    publisher.revoke()

    [skill] = clone.json("audit", expect=4)["skills"]

    assert skill["action"] == "disabled" and clone.enabled == []


def test_unmanaged_copy_is_found_by_content_and_quarantined_reversibly(user, publisher, proxy):
    ref = publisher.publish(body=USES_A_KEY, files={"run.sh": "#!/bin/sh\necho hello\n"})
    copy = write_unmanaged_copy(publisher.last, user.home / ".agents/skills/renamed")
    (copy / ".env").write_text("WEATHER_API_KEY=mine\n")
    (copy / "_meta.json").write_text("{}")
    (link := user.home / ".claude/skills/linked").parent.mkdir()
    link.symlink_to("../../.agents/skills/renamed")
    write_skill(user.skills / "bystander")
    before = take_snapshot(copy)
    publisher.revoke()

    result = user.run("audit", expect=4)

    assert "WEATHER_API_KEY" in result.stderr and "--quarantine" in result.stderr
    assert take_snapshot(copy) == before
    requested_paths = " ".join(proxy.list_paths(""))
    assert (
        "recalls.json" in requested_paths
        and "/skills/" not in requested_paths
        and publisher.owner not in requested_paths
    )
    assert get_skill_target(SkillId.parse(ref)).partition("/")[2] not in requested_paths

    moved = user.json("audit --quarantine", expect=4)["skills"][0]

    assert moved["action"] == "quarantined" and not copy.exists() and not link.is_symlink()
    assert [skill["name"] for skill in user.json("audit", user.root)["skills"]] == ["bystander"]

    write_skill(copy, "In the way.")
    refused = user.run(moved["restore"].removeprefix("skillward"), expect=1)
    assert "nothing was restored" in refused.stderr and not link.is_symlink()
    shutil.rmtree(copy)
    user.run(moved["restore"].removeprefix("skillward"))
    assert take_snapshot(copy) == take_snapshot(link) == before and link.is_symlink()
    user.run("audit", expect=4)


def test_copies_are_matched_after_a_windows_checkout_and_after_use(user, publisher):
    publisher.publish(files={".gitignore": "state.json\n"})
    write_unmanaged_copy(
        publisher.last, user.skills / "windows", lambda data: data.replace(b"\n", b"\r\n")
    )
    (write_unmanaged_copy(publisher.last, user.skills / "used") / "state.json").write_text("{}")
    write_unmanaged_copy(publisher.last, user.skills / "appended", lambda data: data + b"More.\n")
    publisher.revoke()

    user.run("audit --quarantine", expect=4)

    assert user.enabled == []


def test_offline_applies_the_known_recalls_and_prints_their_age(user, publisher, proxy):
    user.run("install --yes", publisher.publish(body=USES_A_KEY))
    write_unmanaged_copy(publisher.last, user.home / ".hermes/skills/copy")
    publisher.revoke()
    assert "last checked" in user.run("audit --offline").stdout
    (elsewhere := user.root / "elsewhere").mkdir()
    user.run("audit .", cwd=elsewhere)
    proxy.reset()

    result = user.run("audit --offline", expect=4)

    assert "2 recalled" in result.stdout and "WEATHER_API_KEY" in result.stderr
    assert "hub offline, last checked: less than a minute ago" in result.stdout
    assert user.enabled == [] and proxy.requests == []


def test_everything_that_a_key_signed_since_a_release_is_recalled(server, new_machine, user):
    author = server.connect_publisher(new_machine())
    refs = []
    for name in ("early", "middle", "late"):
        author.run("publish", write_skill(author.project / name, f"The {name} of {author.owner}."))
        refs.append(f"{author.owner}/{name}")
    user.run("install", *refs[:2])
    shutil.copytree(author.project / "late", user.home / ".codex/skills/late")
    author.run("key rotate")
    author.run(f"key revoke {user.lock['early']['signer']} --since middle@1.0.0 --yes")

    skills = user.json("audit --quarantine", expect=4)["skills"]

    actions = {skill["name"]: skill["action"] for skill in skills}
    assert actions == {"middle": "disabled", "late": "quarantined", "early": None}
    assert "signing key was stolen" in skills[0]["recall"]["reason"]
    assert user.enabled == ["early"]


def test_recall_reaches_the_users_skills_and_other_projects(user, publisher):
    ref = publisher.publish()
    (other := user.root / "other").mkdir()
    user.run("install", ref, cwd=other)
    user.run("install -g", ref)
    publisher.revoke()

    assert "skillward update -g notes" in user.run("audit", expect=4).stderr
    assert not (user.home / ".claude/skills/notes").exists()
    assert (other / ".claude/skills/notes").exists()

    user.run("audit --all-projects", expect=4)
    assert not (other / ".claude/skills/notes").exists()


def test_broken_policy_or_unwritable_report_stops_no_recall(user, publisher):
    user.run("install", publisher.publish())
    (user.project / "skillward-policy.yaml").write_text("denny: {}\n")
    publisher.revoke()

    result = user.run("audit --html skillward.lock/report.html", expect=4)

    assert "`denny` is not a rule" in result.stderr and "was not written" in result.stderr
    assert user.enabled == []


@pytest.mark.parametrize("option", ["", "--json", "--sarif"])
def test_unreachable_registry_marks_the_audit_incomplete(server, standalone_user, option):
    with Proxy(server.url) as stopped_proxy:
        standalone_user.run(f"registry add hub {stopped_proxy.url} --yes")
    write_skill(standalone_user.skills / "notes")

    result = standalone_user.run(f"audit {option} --html report.html", expect=1)

    assert "the recalls of `hub` were not refreshed" in result.stderr
    assert "Incomplete" in (standalone_user.project / "report.html").read_text(encoding="utf-8")
    if option == "--json":
        assert json.loads(result.stdout)["complete"] is False
    elif option == "--sarif":
        assert not json.loads(result.stdout)["runs"][0]["invocations"][0]["executionSuccessful"]
    else:
        assert "Incomplete audit" in result.stdout and "hub unreachable" in result.stdout


def test_withheld_list_of_recalls_is_a_failure_of_trust(user, publisher, proxy):
    publisher.publish()
    publisher.revoke()
    proxy.add_rule(r"recalls\.json", StubResponse(404))

    assert "were not refreshed" in user.run("audit", expect=4).stderr


def test_recalled_content_is_found_whatever_the_lockfile_says_of_its_directory(user, publisher):
    user.run("install", publisher.publish("harmless"))
    publisher.publish()
    write_unmanaged_copy(publisher.last, user.skills / "harmless")
    publisher.revoke()

    [skill] = user.json("audit --quarantine", expect=4)["skills"]

    assert (skill["action"], skill["advice"]) == ("quarantined", None) and user.enabled == []


def test_private_recall_matches_an_unmanaged_copy_on_a_members_machine(
    server, new_machine, publisher
):
    member = server.connect(new_machine(), publisher.client.token)
    skill = make_unique_skill()
    publisher.client.publish(skill, private=True)
    write_unmanaged_copy(skill, member.home / ".claude/skills/copy", lambda data: data + b"\n")
    publisher.revoke()

    assert f"a near copy of {publisher.owner}/notes" in member.run("audit", expect=4).stdout
