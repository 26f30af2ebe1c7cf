import json
from html.parser import HTMLParser

from cyclonedx.schema import SchemaVersion
from cyclonedx.validation.json import JsonStrictValidator

from hub_client.audit.flow_graph import build_components
from hub_client.audit.models import SkillAuditResult, SkillOrigin
from tests.support.skills import CALLS_A_HOST, SENDS_SSH_KEY, write_skill

HOSTILE = '"</title></svg><script>alert(1)</script><img src=x onerror=a>\\u202e\\e[2J"'
INSTALLS = "```sh\npip install requests==2.32.0\nnpm install @scope/tool\nbrew install jq\n```\n"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data


def load_valid_bom(machine, line="sbom"):
    text = machine.run(line).stdout
    assert JsonStrictValidator(SchemaVersion.V1_6).validate_str(text) is None
    bom = json.loads(text)
    parts = [bom["metadata"]["component"], *bom.get("components", []), *bom.get("services", [])]
    refs = {part["bom-ref"] for part in parts}
    assert len(refs) == len(parts)
    assert all(refs >= {each["ref"], *each.get("dependsOn", [])} for each in bom["dependencies"])
    return bom


def get_properties(component):
    return {
        each["name"].removeprefix("skillward:"): each["value"] for each in component["properties"]
    }


def test_report_is_self_contained_and_keeps_text_as_text(standalone_user):
    fields = {"name": HOSTILE, "description": HOSTILE, "license": HOSTILE}
    write_skill(standalone_user.skills / "hostile", SENDS_SSH_KEY, **fields)

    result = standalone_user.run("audit -v --html report.html", expect=3)

    html = (standalone_user.project / "report.html").read_text(encoding="utf-8")
    page = Page(html)
    assert "<script>alert(1)</script>" in page.text and "\\u202e" in page.text
    assert not {"\u202e", "\x1b"} & set(html + result.stdout + result.stderr)
    assert not {"script", "img", "link", "iframe"} & {tag for tag, _ in page.tags}
    links = {each["href"] for _, each in page.tags if "href" in each}
    assert links == {f"#{each['id']}" for _, each in page.tags if "id" in each}
    assert "url(" not in html and "@import" not in html
    assert [tag for tag, _ in page.tags].count("path") == 2  # to the key, and to the host
    assert HOSTILE[1:20] in load_valid_bom(standalone_user)["components"][0]["name"]


def test_graph_joins_skills_at_shared_endpoints_without_overlap():
    def skill(secrets, hosts):
        return SkillAuditResult(
            name="x", origin=SkillOrigin(), digest="", secrets=secrets, hosts=hosts
        )

    anywhere = "a host chosen at run time"
    skills = [
        skill(["A_KEY"], ["a.example", anywhere]),
        skill(["B_KEY"], [anywhere]),
        skill(["A_KEY"], [f"{number}.example" for number in range(20)]),
    ]

    shared, apart = build_components(list(enumerate(skills, 1)))

    assert [[each.number for each in group.skills] for group in (shared, apart)] == [[1, 3], [2]]
    assert shared.skills[0].ends[0] is shared.skills[1].ends[0]
    assert len({(end.side, end.row) for end in shared.ends}) == len(shared.ends)
    assert shared.ends[-1].name == "and 12 more" and shared.ends[-1].row == shared.rows - 1


def test_sbom_has_digests_signers_licences_dependencies_and_hosts(
    user, create_user, publisher, proxy
):
    publisher.publish("base", license="See the terms")
    user.run(
        "install --yes",
        publisher.publish("app", body=CALLS_A_HOST + INSTALLS, needs={"base": "^1"}, license="MIT"),
    )
    write_skill(user.home / ".claude/skills/mine", files={"LICENSE": "ISC License\n"})
    proxy.reset()

    bom = load_valid_bom(user)

    parts = {each["name"]: each for each in bom["components"]}
    app = parts["app"]
    assert (app["group"], app["version"]) == (publisher.owner, "1.0.0")
    assert f"sha256:{app['hashes'][0]['content']}" == publisher.last.digest
    assert get_properties(app)["signer"] == user.lock["app"]["signer"]
    assert [parts[name]["licenses"][0]["license"] for name in ("app", "base", "mine")] == [
        {"id": "MIT"},
        {"name": "See the terms"},
        {"id": "ISC"},
    ]
    assert parts["requests"]["purl"] == "pkg:pypi/requests@2.32.0"
    assert parts["@scope/tool"]["purl"] == "pkg:npm/%40scope/tool"
    names = {each["bom-ref"]: each["name"] for each in bom["components"] + bom["services"]}
    [needs] = (each["dependsOn"] for each in bom["dependencies"] if each["ref"] == app["bom-ref"])
    assert {names[ref] for ref in needs} == {
        "base",
        "requests",
        "@scope/tool",
        "jq",
        "api.weather.example",
    }
    assert proxy.requests == []
    assert "mine" not in {each["name"] for each in load_valid_bom(user, "sbom .")["components"]}
    assert [each["name"] for each in load_valid_bom(user, "sbom -g")["components"]] == ["mine"]

    locked = load_valid_bom(create_user().clone_project(user))["components"]

    assert [each["name"] for each in locked] == ["app", "base"] and "supplier" not in locked[0]
    assert (get_properties(locked[0])["verified"], get_properties(locked[0])["installed"]) == (
        "false",
    ) * 2


def test_empty_sbom_is_valid(standalone_user):
    assert "components" not in load_valid_bom(standalone_user, "sbom --json")
