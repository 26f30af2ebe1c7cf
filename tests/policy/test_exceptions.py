"""`deny.skills`, and exceptions for one skill."""

from datetime import UTC, datetime, timedelta

import pytest

from hub_client.policy.parser import read_rules
from hub_client.policy.skill_rules import find_denied_skills
from hub_client.project.lockfile import LockEntry
from hub_core.errors import SkillwardError
from hub_core.scan.report import Report
from tests.support.skills import write_skill

ANY_HOST = "```python\nimport sys, requests\nrequests.get(sys.argv[1])\n```\n"
DENIED_HOST = "deny: {hosts: [paste.example]}\n"
DIGEST = f"sha256:{'a' * 64}"
EXCEPTION = "rules: deny.hosts, reason: why, expires: 2030-01-01"


def build_exception(skill, registry="", rules="deny.hosts", days=0):
    expires = datetime.now(UTC).date() + timedelta(days=days)
    text = f"exceptions:\n  - skill: {skill}\n    rules: [{rules}]\n    reason: a browser\n"
    return f"{text}    expires: {expires}\n" + (f"    registry: {registry}\n" if registry else "")


def parse_policy(directory, text):
    (directory / "policy.yaml").write_text(text)
    return read_rules(directory / "policy.yaml", is_trusted=True)


def test_exception_lifts_its_rules_for_one_skill_until_it_expires(user, publisher, proxy):
    browser, other = (publisher.publish(name, body=ANY_HOST) for name in ("browser", "other"))
    policy = user.tool_home / "policy.yaml"
    policy.write_text(DENIED_HOST + build_exception(browser, "https://other.example", days=1))
    assert f"an exception for `{browser}`" in user.run("install --yes", browser, expect=3).stderr

    rules = "deny.hosts, minimum-age"
    exception = build_exception(f"{browser}@^1", proxy.url, rules, days=1)
    policy.write_text(f"{DENIED_HOST}minimum-age: 1 week\n{exception}")
    user.run("install --yes", browser)
    user.run("audit")
    policy.write_text(DENIED_HOST + exception)
    user.run("install --yes", other, expect=3)

    policy.write_text(DENIED_HOST + build_exception(browser, proxy.url, days=-1))
    assert "its exception expired on" in user.run("audit", expect=3).stdout
    policy.write_text(DENIED_HOST + exception)
    (user.skills / "browser" / "notes.txt").write_text("An edit makes the origin unverified.")
    user.run("audit", expect=3)


def test_exception_applies_only_to_the_rules_of_its_own_file(standalone_user):
    user, source = standalone_user, standalone_user.write("browser", ANY_HOST)
    project_policy = user.project / "skillward-policy.yaml"
    project_policy.write_text(DENIED_HOST)
    refusal = user.run("install --yes", source, expect=3).stderr
    digest = refusal.split("an exception for `")[1].partition("`")[0]
    project_policy.write_text(DENIED_HOST + build_exception(digest, days=1))
    user.run("install --yes", source)

    (user.tool_home / "policy.yaml").write_text(DENIED_HOST)

    assert f"deny.hosts in {user.tool_home}" in user.run("install", expect=3).stderr


def test_denied_skill_is_refused_by_the_gate_and_as_a_manual_copy(user, publisher):
    (user.tool_home / "policy.yaml").write_text(f"deny: {{skills: [{publisher.publish()}]}}")

    assert "deny.skills" in user.run(f"install --yes {publisher.owner}/notes", expect=3).stderr
    write_skill(user.skills / "renamed", name="notes")
    assert "its origin is unverified" in user.run("audit", expect=3).stdout


@pytest.mark.parametrize(
    ("pattern", "denies_release", "denies_unmanaged"),
    [
        ("acme/pdf-tools", True, True),
        ("@Acme/PDF_Tools", True, True),
        ("pdf-*", True, True),
        ("acme/*", True, False),
        ("*/pdf-*", True, True),
        ("other/pdf-tools", False, True),
        ("acme/pdf", False, False),
        ("acme/pdf-tools@<2", True, True),
        ("acme/pdf-tools@1.3.0", False, True),
        (DIGEST, True, True),
        (DIGEST.replace("aa", "bb"), False, False),
    ],
)
def test_denied_skill_patterns(tmp_path, pattern, denies_release, denies_unmanaged):
    rules = parse_policy(tmp_path, f"deny:\n  skills: ['{pattern}']")
    release = LockEntry(
        source="registry", skill="acme/pdf-tools", version="1.4.0-rc.1", digest=DIGEST
    )
    empty = {"description": "", "capabilities": (), "findings": (), "unread": ()}
    report = Report(name="PDF Tools", digest=DIGEST, verdict="pass", **empty)

    assert any(find_denied_skills(rules, report, release, is_verified=True)) == denies_release
    assert any(find_denied_skills(rules, report, None, is_verified=False)) == denies_unmanaged


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("deny:\n  skills: a/b, c/d", "one per entry"),
        ("deny:\n  skills: a/b c/d", "one per entry"),
        ("deny:\n  skills: [sha256:abc]", "a whole digest"),
        ("deny:\n  skills: [a/b@beta]", "has a tag"),
        ("deny:\n  skills:\n    -a/b", "does not identify a skill"),
        (f"exceptions: [{{skill: a/b, {EXCEPTION}}}]", "`exceptions.registry` is missing"),
        (f"exceptions: [{{skill: b, {EXCEPTION}}}]", "more than one skill"),
        (f"exceptions: [{{skill: a/*, {EXCEPTION}}}]", "more than one skill"),
        ("exceptions: [{skill: starter/b, rules: deny.hosts, reason: x}]", "expires` is missing"),
        ("exceptions: [{skill: starter/b, rules: []}]", "rules` is missing"),
        ("exceptions: [{rules: [hosts]}]", "`hosts` is not a rule"),
        ("exceptions: [{expires: 1/2/2030}]", "YYYY-MM-DD"),
        ("exceptions: [{expire: 2030-01-01}]", "did you mean `expires`?"),
        ("reviewers: {ann: abc}", "not a public key"),
        ("organisation: {name: acme}", "`organisation.registry` is missing"),
        ("organization: {name: acme}", "did you mean `organisation`?"),
    ],
)
def test_invalid_entry_names_the_cause(tmp_path, text, expected):
    with pytest.raises(SkillwardError) as caught:
        parse_policy(tmp_path, text)

    assert expected in f"{caught.value.message} {caught.value.hint}"
