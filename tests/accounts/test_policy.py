import itertools
import re

import pytest
from sqlalchemy import literal, select

from hub_core.errors import SkillwardError
from hub_server.accounts.authorization import AccessGrant, Caller
from hub_server.accounts.role_policy import parse_policy
from tests.support.browser_client import create_grant

POLICY = """\
version: 1
roles:
  data_scientist: [analytics/*, shared/*]
  releaser:
    read: ["*/docs"]
    publish:
      - shared/report-*
users:
  ana: [data_scientist, releaser]
"""


def test_list_gives_read_and_mapping_gives_each_level():
    policy = parse_policy(POLICY.encode())

    assert policy.roles == {
        "data_scientist": {"read": ["analytics/*", "shared/*"]},
        "releaser": {"read": ["*/docs"], "publish": ["shared/report-*"]},
    }
    assert policy.users == {"ana": ["data_scientist", "releaser"]}


@pytest.mark.parametrize(
    "source",
    [
        POLICY.encode("utf-8-sig"),
        POLICY.replace("\n", "\r\n").encode(),
        POLICY.replace("\n", "  \n\n").encode(),
        POLICY.replace("\n", "\t\n").encode(),
        f"# 数据团队\n---\n{POLICY}".rstrip().encode(),
    ],
    ids=["bom", "crlf", "spaces", "tabs", "comment"],
)
def test_encoding_and_whitespace_do_not_change_the_policy(source):
    assert parse_policy(source) == parse_policy(POLICY.encode())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("role: {}", "line 1 of the policy: there is no key `role`; did you mean `roles`?"),
        ("roles:\n  a:\n    pubish: [x/*]", "line 3 of the policy: there is no key `pubish`"),
        ("roles: {a: {admin: [x/*]}}", "no key `admin`"),
        ("roles: {reader: [x/*]}\nusers: {ana: [raeder]}", "did you mean `reader`?"),
        ("roles:\n  a: [x/*]\n  a: [y/*]", "line 3 of the policy: `a` appears twice"),
        ("roles: {a: [analytics]}", "not a pattern"),
        ("roles: {a: [x/y_%]}", "not a pattern"),
        ("roles: {a: [[x/y]]}", "expected a name or a pattern"),
        ("roles: {a: [*/docs]}", "not valid YAML"),
        ("roles: {a: &all [x/*], b: *all}", "aliases"),
        ("[" * 100_000, "nesting"),
        ("# a\xa0comment\nroles:\n\xa0\xa0a: [x/*]", "space (U+00A0) at line 3"),
        ("version: 2", "reads version 1"),
        ("# nothing", "empty"),
        ("#" * 1_100_000, "larger than"),
    ],
    ids=lambda value: value[:24],
)
def test_invalid_policy_error_names_the_cause(text, message):
    with pytest.raises(SkillwardError, match=re.escape(message)):
        parse_policy(text.encode())


def test_utf16_policy_error_names_the_encoding():
    with pytest.raises(SkillwardError, match="not valid UTF-8"):
        parse_policy(POLICY.encode("utf-16"))


def test_visibility_filter_matches_can_read(site):
    patterns = ["a/*", "a/x", "a*/x*", "*/y", "*/*"]
    callers = [Caller(), Caller(user="m", site_role="moderator")] + [
        Caller(
            user="u",
            memberships={"b": "read"},
            grants=(AccessGrant(pattern, "read"),),
            only_owners=only_owners,
        )
        for pattern in patterns
        for only_owners in (None, frozenset({"a"}))
    ]
    skills = itertools.product(["a", "ab", "b", "c"], ["x", "xy", "y"], [True, False])

    with site.context.read() as tx:
        for caller, skill in itertools.product(callers, skills):
            sql_result = tx.scalar(
                select(literal(1)).where(caller.build_visibility_filter(*map(literal, skill)))
            )
            assert bool(sql_result) == caller.can_read(*skill), (caller, skill)


def test_policy_gives_access_by_pattern_until_it_is_replaced(site, alice, bob, tmp_path):
    team = alice.create_organisation()
    for name in ("report-sales", "payroll", "handbook"):
        alice.publish(team, name, private=True)
    file = tmp_path / "policy.yaml"
    file.write_text(
        f"roles: {{analyst: {{read: [{team}/handbook], publish: [{team}/report-*]}}}}\n"
        f"users: {{{bob.name}: [analyst]}}"
    )

    assert "analyst" in site.server.run_admin("access-policy", file).stdout

    hits = bob.call("GET", f"search?owner={team}")["results"]
    assert sorted(hit["name"] for hit in hits) == ["handbook", "report-sales"]
    assert bob.send("GET", f"/private/{team}.handbook/index/metadata/timestamp.json").ok
    assert not bob.send("GET", f"/private/{team}/index/metadata/timestamp.json").ok
    alice.append_link(team, alice.keys[team], add=create_grant(bob.request_key(team), "publish"))
    assert bob.publish(team, "report-sales", "1.1.0")["state"] == "live"
    bob.publish(team, "handbook", "1.1.0", expect=403)

    with pytest.raises(SkillwardError, match="unknown user"):
        site.operator.configure_access_policy(b"roles: {a: [x/*]}\nusers: {nobody-yet: [a]}")
    bob.call("GET", f"skills/{team}/handbook")

    site.operator.configure_access_policy(b"roles: {}")
    bob.call("GET", f"skills/{team}/handbook", expect=404)
    assert alice.get_key_states(team) == {
        alice.keys[team].id: "active",
        bob.keys[team].id: "barred",
    }
