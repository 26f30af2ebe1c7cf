import json
import re
import shutil
import time

import pytest

from tests.support.cli_client import ApiPublisher
from tests.support.skills import CALLS_A_HOST, SENDS_SSH_KEY, write_skill

ANY_HOST = "```python\nimport sys, requests\nrequests.get(sys.argv[1])\n```\n"
ALL_VARIABLES = "```sh\nprintenv > settings.txt\n```\n"
USES_A_KEY = '```sh\ncurl -H "Key: $WEATHER_API_KEY" https://api.weather.example/now\n```\n'
NO_WEATHER = "deny: {hosts: [weather.example]}"


def set_policy(user, text, level="project"):
    project = user.project / "skillward-policy.yaml"
    file = project if level == "project" else user.tool_home / "policy.yaml"
    file.parent.mkdir(exist_ok=True)
    file.write_text(text + "\n")
    return file


def list_violated_rules(user, *options):
    skills = user.json("audit", *options, expect=3)["skills"]
    return [item["rule"] for skill in skills for item in skill["violations"]]


def edit_json(file, change):
    state = json.loads(file.read_text())
    change(state)
    file.write_text(json.dumps(state))


@pytest.mark.parametrize(
    ("policy", "body", "rule"),
    [
        ("allow: {registries: [https://other.example, built-in]}", "", "allow.registries"),
        ("allow: {owners: [someone-else]}", "", "allow.owners"),
        ("allow: {tiers: [official]}", "", "allow.tiers"),
        ("minimum-age: 2 days", "", "minimum-age"),
        (NO_WEATHER, CALLS_A_HOST, "deny.hosts"),
        (NO_WEATHER, ANY_HOST, "deny.hosts"),
        ("deny: {variables: [WEATHER_*]}", USES_A_KEY, "deny.variables"),
        ("deny: {variables: [WEATHER_*]}", ALL_VARIABLES, "deny.variables"),
    ],
)
def test_gate_and_audit_name_the_same_rule_and_file(
    user, create_user, publisher, policy, body, rule
):
    user.run("install --yes", ref := publisher.publish(body=body))
    file = set_policy(user, policy)
    other = create_user()
    other_file = set_policy(other, policy, "user")

    refused = other.run("install --yes", ref, expect=3)

    assert f"{rule} in {other_file}" in refused.stderr and other.enabled == []
    assert "--yes" not in refused.stderr
    assert f"{rule} in {file}" in user.run("audit", expect=3).stdout


def test_skill_that_meets_every_rule_passes_online_and_offline(user, publisher, proxy):
    ref = publisher.publish(body=USES_A_KEY)
    time.sleep(1)
    set_policy(
        user,
        f"allow: {{registries: ['{proxy.url}'], owners: [{publisher.owner}], tiers: [personal]}}\n"
        "require-signature: true\nminimum-age: 1 second\nwaivers: {allowed: false}\n"
        "deny: {hosts: [paste.example], variables: [AWS_*], paths: [~/.ssh]}",
    )

    user.run("install --yes", ref)
    shutil.rmtree(user.skills)
    proxy.reset()
    user.run("install --offline")
    user.run("audit --offline")

    assert user.enabled == ["notes"] and proxy.requests == []


def test_signature_rule_refuses_attested_and_unsigned_skills(user, registry):
    set_policy(user, "require-signature: true")
    attested = ApiPublisher(registry.create_user(keyed=False)).publish()

    assert "registry-attested" in user.run("install", attested, expect=3).stderr
    assert "require-signature" in user.run("install", user.write("mine"), expect=3).stderr
    write_skill(user.skills / "by-hand")
    assert list_violated_rules(user) == ["require-signature"]


def test_lower_level_cannot_loosen_a_higher_one(standalone_user):
    higher = set_policy(standalone_user, f"{NO_WEATHER}\nallow: {{registries: [built-in]}}", "user")
    set_policy(standalone_user, "deny: {hosts: []}\nallow: {registries: [unsigned]}")

    [held] = standalone_user.json(
        "install --yes", standalone_user.write(body=CALLS_A_HOST), expect=3
    )["skills"]

    assert [(item["rule"], item["file"]) for item in held["needs"]["policy"]] == [
        ("allow.registries", str(higher)),
        ("deny.hosts", str(higher)),
    ]


def test_every_enabling_command_applies_the_policy(user, create_user, publisher):
    user.run("install --yes", publisher.publish(body=CALLS_A_HOST))
    clone = create_user().clone_project(user)
    publisher.publish(version="1.1.0")
    user.run("update")
    publisher.publish(version="1.2.0", body=CALLS_A_HOST)
    user.run("install --yes", user.write("off", CALLS_A_HOST))
    user.run("disable off")
    user.run("install --yes", user.write("on", CALLS_A_HOST, files={"go.sh": "#!/bin/sh\n"}))
    write_skill(user.skills / "foreign", CALLS_A_HOST)
    for item in (user, clone):
        set_policy(item, NO_WEATHER)

    for command in ("update notes", "rollback notes", "enable off", "adopt foreign"):
        assert "deny.hosts" in user.run(command, "--yes", expect=3).stderr
    assert "deny.hosts" in user.run("run on go.sh", expect=3).stderr
    for command in ("install", "install --frozen --trust-lock"):
        assert "deny.hosts" in clone.run(command, "--yes", expect=3).stderr

    assert (
        "1.1.0" in user.read_skill_text()
        and "off" not in user.enabled
        and "foreign" not in user.lock
    )
    assert clone.enabled == []


def test_claims_in_a_lockfile_satisfy_no_rule(user, registry, proxy):
    attested = ApiPublisher(registry.create_user(keyed=False))
    user.run("install --yes", attested.publish(body=CALLS_A_HOST))
    user.edit_lockfile(re.escape(proxy.url), "https://approved.example")
    user.edit_lockfile("api.weather.example", "harmless.example")
    set_policy(user, f"allow: {{registries: [https://approved.example]}}\n{NO_WEATHER}")
    assert list_violated_rules(user) == ["allow.registries", "deny.hosts"]

    user.edit_lockfile(r"\ndigest =", '\nsigner = "0123456789abcdef"\ndigest =')
    set_policy(user, "require-signature: true")
    assert list_violated_rules(user) == ["require-signature"]
    shutil.rmtree(user.skills)
    user.run("install --yes", expect=4)
    assert user.enabled == []


def test_edited_copy_fails_the_signature_rule(user, publisher):
    set_policy(user, "require-signature: true")
    user.run("install", publisher.publish())
    (user.skills / "notes/SKILL.md").write_text("Something else.")

    assert list_violated_rules(user) == ["require-signature"]


def test_resolver_skips_a_release_below_the_minimum_age(user, publisher):
    ref = publisher.publish()
    time.sleep(1)
    publisher.publish(version="1.1.0")
    set_policy(user, "minimum-age: 1 day")
    mocked_time = publisher.release["published"] + 86400 - 1
    (user.root / "sitecustomize.py").write_text(f"import time; time.time = lambda: {mocked_time}")
    mocked_clock_env = {"PYTHONPATH": str(user.root)}

    result = user.run("install", ref, env=mocked_clock_env)

    assert user.versions == {"notes": "1.0.0"} and "1.1.0 is too new" in result.stderr
    assert (
        "minimum-age" in user.run("install", f"{ref}@1.1.0", env=mocked_clock_env, expect=3).stderr
    )


def test_uncached_release_date_fails_minimum_age_offline(user, publisher):
    user.run("install", publisher.publish())
    set_policy(user, "minimum-age: 1 second")

    assert list_violated_rules(user, "--offline") == ["minimum-age"]


def test_waivers_can_be_forbidden_and_expire(standalone_user):
    source = standalone_user.write("backup", SENDS_SSH_KEY)
    [held] = standalone_user.json("install", source, expect=3)["skills"]
    ids = ",".join(finding["id"] for finding in held["scan"]["findings"])
    waive = f"enable backup --accept {ids} --reason 'our own server'"
    set_policy(standalone_user, "waivers: {allowed: false}")
    assert "waivers.allowed" in standalone_user.run(waive, expect=3).stderr

    set_policy(standalone_user, "waivers: {expire-after: 30 days}")
    standalone_user.run("enable backup --yes", expect=3)
    standalone_user.run(waive)
    standalone_user.run("audit")

    def age_waivers(state):
        for waiver in state["waivers"][held["digest"]].values():
            waiver["at"] -= 31 * 86400

    edit_json(next(standalone_user.tool_home.glob("scopes/*/memory.json")), age_waivers)
    assert set(list_violated_rules(standalone_user)) == {"waivers.expire-after"}
    assert "waivers.expire-after" in standalone_user.run("install", expect=3).stderr
    standalone_user.run(waive)
    standalone_user.run("audit")


def test_unreadable_policy_enables_nothing_and_lets_skills_be_removed(standalone_user):
    standalone_user.run("install", standalone_user.write("old"))
    set_policy(standalone_user, "require-signatur: true")

    assert (
        "did you mean"
        in standalone_user.run("install", standalone_user.write("new"), expect=1).stderr
    )
    assert "line 1" in standalone_user.run("audit", expect=1).stderr
    standalone_user.run("remove old")
    absent = standalone_user.run(
        "install -g ./src/new", env={"SKILLWARD_POLICY": "absent.yaml"}, expect=1
    )
    assert "absent.yaml" in absent.stderr and standalone_user.enabled == []


def test_with_no_file_no_policy_code_is_loaded(standalone_user):
    standalone_user.run("install", standalone_user.write())

    loaded = standalone_user.run("install --offline", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    assert "policy.loader" in loaded and not re.search(
        r"policy\.(evaluator|parser|provenance)", loaded
    )
