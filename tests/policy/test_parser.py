import pytest

from hub_client.policy import loader
from hub_client.policy.capability_rules import find_denied_capabilities
from hub_client.policy.parser import read_rules
from hub_client.policy.rules import Duration, PolicyRules
from hub_core.errors import SkillwardError
from hub_core.scan.report import Capability

EVERY_RULE = """\
format: 1
allow:
  registries: [HTTPS://Hub.example/, built-in]
  owners:
    - Acme
  tiers: team
require-signature: yes
minimum-age: 7d
deny:
  hosts: ["*.Paste.example"]
  variables: [aws_*]
  paths: [$HOME/.ssh/]
waivers:
  allowed: false
  expire-after: 1 week
"""


@pytest.fixture
def parse_policy(tmp_path):
    def parse_policy(text):
        (tmp_path / "policy.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_rules(tmp_path / "policy.yaml")

    return parse_policy


@pytest.mark.parametrize(
    "transform",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", " \r\n"),
        lambda text: text.replace("  ", "\t"),
    ],
)
def test_every_rule_is_read_however_the_file_was_saved(parse_policy, transform):
    assert parse_policy(transform(EVERY_RULE)) == PolicyRules(
        registries=("https://hub.example", "built-in"),
        owners=("acme",),
        tiers=("team",),
        require_signature=True,
        minimum_age=Duration(7 * 86400, "7 days"),
        hosts=("paste.example",),
        variables=("AWS_*",),
        paths=("~/.ssh",),
        waivers=False,
        waiver_duration=Duration(7 * 86400, "1 week"),
    )


def test_file_with_no_rule_allows_all_and_an_empty_list_nothing(parse_policy):
    assert parse_policy("# Later.\n") == parse_policy("---\n") == PolicyRules()
    assert parse_policy("allow:\n  owners: []\n").owners == ()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("require-signatures: true", "did you mean `require-signature`?"),
        ("deny:\n  host: [a.example]", "line 2: `deny.host` is not a rule"),
        ("deny:\nhosts: [a.example]", "`deny` must be a mapping"),
        ("hosts: [a.example]", "did you mean `hosts`, under `deny`?"),
        ("deny.hosts: [a.example]", "under `deny`"),
        ("deny: {hosts: [a.example]}\ndeny: {paths: [.env]}", "line 2: `deny` is duplicated"),
        ("deny:\n  hosts: [a.example]\n  hosts: []", "`deny.hosts` is duplicated"),
        ("allow:\n  owners:", "empty value"),
        ("allow:\n  registries: [hub]", "specify its URL"),
        ("allow:\n  tiers: [gold]", "not a tier"),
        ("deny:\n  hosts: [https://a.example/x]", "not a host"),
        ("deny:\n  hosts: a.example:8080", "not a host"),
        ("deny:\n  hosts: [*.example]", "quote a pattern"),
        ("deny:\n  variables: A_KEY B_KEY", "one name per entry"),
        ("deny:\n  paths: ~/.ssh, ~/.aws", "contains a list separator"),
        ("deny:\n  paths:\n    -~/.ssh\n    -~/.aws", "contains a list separator"),
        ("deny:\n  paths: [“~/.ssh”]", "plain quotes"),
        ("minimum-age: 7", "a number and a unit"),
        ("require-signature: maybe", "neither true nor false"),
        ("new-rule: 1\nformat: 2", "upgrade skillward"),
        ("", "is empty"),
        ("deny:\n\xa0 hosts: [a.example]", "(U+00A0) at line 2, column 1"),
        ("deny:\n  variables: [EDITOR]", "would never apply"),
        ("- deny", "must be a mapping"),
        ("deny: &a {}\nallow: *a", "aliases and tags"),
        ("deny: !!python/object:os.getcwd {}", "aliases and tags"),
        ("minimum-age: 1d\n---\nminimum-age: 0d", "not valid YAML"),
        ("deny: " + "[" * 5000, "nested too deeply"),
        ("#" * 1_100_000, "at most 1 MiB"),
        ("minimum-age: 1d".encode("utf-16"), "UTF-8"),
    ],
    ids=lambda value: ascii(value[:30]),
)
def test_invalid_policy_error_names_the_file(parse_policy, text, expected):
    with pytest.raises(SkillwardError) as caught:
        parse_policy(text)

    assert expected in f"{caught.value.message} {caught.value.hint}"
    assert "policy.yaml" in caught.value.message


@pytest.mark.parametrize(
    ("key", "denied", "denied_values", "allowed_values"),
    [
        (
            "hosts",
            "paste.example",
            ["paste.example", "a.b.paste.example", "?"],
            ["mypaste.example"],
        ),
        ("hosts", "bücher.example", ["xn--bcher-kva.example", "bücher。example"], ["b.example"]),
        ("hosts", "192.0.2.*", ["192.0.2.7", "::ffff:192.0.2.7"], ["192.0.20.7"]),
        ("hosts", "2001:DB8:0::1", ["2001:db8::1"], ["2001:db8::2"]),
        ("hosts", "*", ["a.example"], []),
        ("variables", "AWS_*", ["AWS_SECRET_ACCESS_KEY", "aws_token", "*", "?"], ["LAWS_KEY"]),
        ("paths", "~/.ssh", ["~/.ssh/id_rsa", "~/.SSH", "~/.*/id_rsa", "*/.ssh/x"], ["~/.sshx"]),
        ("paths", "~/.ssh", ["../../.ssh/id_rsa", ".ssh/id_rsa"], ["*/.env", "../.env"]),
        ("paths", "~/.aws/credentials", ["~/.aws", "~/.aws/*", "~"], ["~/.aws/config"]),
        ("paths", ".env", ["~/app/.env", "../.env"], ["~/.envoy/key"]),
        ("paths", "*.pem", ["~/keys/a.pem", "~/keys/a*"], ["~/keys/*.json"]),
    ],
)
def test_deny_rule_matches_equivalent_values(
    parse_policy, key, denied, denied_values, allowed_values
):
    rules = parse_policy(f"deny:\n  {key}: ['{denied}']\n")
    kind = {"hosts": "network", "variables": "env", "paths": "file"}[key]

    def is_denied(value):
        return any(find_denied_capabilities(rules, [Capability(kind, value, "SKILL.md", 1)]))

    assert list(filter(is_denied, denied_values + allowed_values)) == denied_values


def test_every_level_is_found_and_the_variable_only_adds(tmp_path, monkeypatch):
    names = ["etc/policy.yaml", "tool/policy.yml", "top/app/skillward-policy.yaml"]
    names += ["top/skillward-policy.yaml", "extra.yaml"]
    for name in [*names, "top/.git/HEAD", "skillward-policy.yaml"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    monkeypatch.setattr(loader, "get_machine_directory", lambda: tmp_path / "etc")
    monkeypatch.setenv("SKILLWARD_HOME", str(tmp_path / "tool"))
    monkeypatch.setenv("SKILLWARD_POLICY", str(tmp_path / "extra.yaml"))

    assert loader.find_policy_files(tmp_path / "top/app") == [tmp_path / name for name in names]
    assert len(loader.find_policy_files(None)) == 3
