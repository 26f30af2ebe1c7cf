"""Reading a skill in Chromium: files, links, comparison, search and the capability lookup."""

import io
import zipfile

import pytest

from tests.support.api_client import RegistryFixture, make_unique_skill
from tests.support.chromium import BROWSER_MARKS, PHONE_VIEWPORT, click_button, click_link, expect

pytestmark = BROWSER_MARKS

SCRIPT = "#!/bin/sh\n# " + "显示密钥" * 40 + "\ncat ~/.ssh/id_rsa\n"
POWERSHELL_SCRIPT = "# Setup\r\n\r\nGet-Content ~/.ssh/id_rsa\r\n"


@pytest.fixture(scope="module")
def publisher(server):
    return RegistryFixture(server).create_user()


@pytest.fixture
def upload(publisher):
    """Publish through the API, and return the skill's path on the site."""

    def upload(name, body="Notes.", version="1.0.0", *, private=False, **contents):
        publisher.publish(make_unique_skill(name, body, **contents), version, private=private)
        return f"/skills/{publisher.owner}/{name}"

    return upload


def build_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path, content in members.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def test_each_finding_opens_on_its_line_in_any_encoding_or_archive(upload, open_page):
    files = {
        "gbk.sh": SCRIPT.encode("gbk"),
        "cr.sh": SCRIPT.replace("\n", "\r"),
        "wide.ps1": POWERSHELL_SCRIPT.encode("utf-16"),
        "no-bom.ps1": POWERSHELL_SCRIPT.encode("utf-16-le"),
        "a.zip": build_zip({"../up #1.sh": SCRIPT, "b.zip": build_zip({"deep.sh": SCRIPT})}),
        "plain!/directory.sh": SCRIPT,
    }
    url, page = upload("encodings", files=files), open_page()

    for path in [*files.keys() - {"a.zip"}, "a.zip!/../up #1.sh", "a.zip!/b.zip!/deep.sh"]:
        page.goto(f"{url}/scan")
        click_link(page, f"{path}:3")
        expect(page.locator(".line:target")).to_contain_text("~/.ssh/id_rsa")
        expect(page.locator(".line:target ~ .finding")).to_contain_text("credential-read")

    page.goto(f"{url}/files/gbk.sh")
    click_link(page, "GBK")
    expect(page.locator("#L2")).to_contain_text("显示密钥")
    page.goto(f"{url}/files")
    expect(page.get_by_role("row", name="a.zip")).to_contain_text("2 findings")
    click_link(page, "a.zip")
    click_link(page, "b.zip")
    click_link(page, "deep.sh")
    expect(page.locator("#L3")).to_contain_text("id_rsa")


def test_links_in_a_skill_open_its_files_and_directories(upload, open_page):
    body = "[API]({baseDir}/references/api.md) [Docs](references/) [Absent](../other/SKILL.md)"
    url, page = upload("linked", body, files={"references/api.md": "Endpoints"}), open_page()

    page.goto(url)
    expect(page.locator(".prose").get_by_role("link")).to_have_text(["API", "Docs"])
    expect(page.locator(".prose")).to_contain_text("Absent")
    click_link(page, "Docs")
    expect(page.locator(".file-list a")).to_have_text(["references/api.md"])
    page.goto(url)
    page.locator(".prose").get_by_role("link", name="API").click()
    expect(page.locator(".line")).to_contain_text("Endpoints")


def test_comparison_names_both_versions_marks_their_states_and_shows_code_first(
    upload, publisher, open_page
):
    rows = [f"row {number}\n" for number in range(4_500)]
    edited_rows = ["first\n", *rows[1:-1], "last\n"]
    old_files = {"a.csv": "".join(rows), "b.csv": "old\n" * 4_000, "z.sh": "echo old\n"}
    new_files = {"a.csv": "".join(edited_rows), "b.csv": "new\n" * 4_000, "z.sh": "echo new\n"}
    upload("ledger", files=old_files)
    upload("ledger", version="1.1.0", files=new_files)
    url, page = upload("ledger", version="3.0.0"), open_page()
    publisher.submit_action("yank", name="ledger", version="1.0.0", reason="Wrong totals")

    page.goto(f"{url}/versions")
    click_link(page, "Changes from 1.0.0")

    expect(page.locator(".title")).to_contain_text("1.0.0 → 1.1.0")
    expect(page.locator(".title, .notice").filter(has_text="3.0.0")).to_have_count(0)
    expect(page.locator(".notice")).to_contain_text(["Version 1.0.0: Yanked"])
    expect(page.locator(".file-panel h3")).to_have_text(["z.sh", "SKILL.md", "a.csv", "b.csv"])
    expect(page.locator(".added").first).to_have_text("+echo new")
    removed_rows = page.locator(".file-panel", has_text="a.csv").locator(".removed")
    expect(removed_rows).to_have_text(["-row 0", "-row 4499"])

    for action, expected_text in (("revoke", "are not served"), ("purge", "cannot be compared")):
        publisher.submit_action(action, name="ledger", version="1.0.0", reason="Unsafe")
        page.get_by_label("From").select_option("1.0.0")
        click_button(page, "Compare")
        expect(page.locator(".empty")).to_contain_text(expected_text)
        expect(page.locator(".diff")).to_have_count(0)


def test_a_starter_page_names_the_signer_that_its_install_does(open_page, machine):
    page = open_page()
    page.goto("/skills/starter/weekly-report")
    command = page.locator(".command code").inner_text().removeprefix("skillward ")

    result = machine.run(f"{command} --agent codex --yes")

    assert "built" in result.stdout + result.stderr
    expect(page.locator(".signer")).to_contain_text("Built in")
    expect(page.locator(".signer")).not_to_contain_text("with key")


def test_a_filter_only_removes_results_and_a_typo_finds_the_subject(upload, open_page):
    body = "```sh\ncurl https://moor.example/\n```"
    upload("heather-moorland", body, description="Heather on moorland.")
    for name in ("tannery", "saddlery"):
        upload(name, "Moorland.", description="Uses a heater.")
    page = open_page()

    page.goto("/search?q=heather+moorland")
    expect(page.locator(".skill-item")).to_have_count(1)
    page.get_by_label("No network").check()
    click_button(page, "Apply filters")
    expect(page.get_by_role("heading", name="Nothing matches")).to_be_visible()

    page.goto("/search?q=heathr")
    expect(page.get_by_text("Showing results for heather")).to_be_visible()


def test_lookup_lists_every_release_that_may_have_the_capability(upload, publisher, open_page):
    upload("bundler", "```sh\ntar czf backup.tgz ~/.kube\n```", private=True)
    upload("ferry", '```sh\ncurl -H "Key: $FERRY_API_KEY" https://ferry.example/\n```')
    upload("compiled", files={"tool": b"\x7fELF\x02\x01\x01" + bytes(200)})
    authorization = {"extra_http_headers": publisher.headers}
    page = open_page(viewport=PHONE_VIEWPORT, **authorization)
    rows = page.locator(".capability-uses li", has_text=publisher.owner)

    def submit_lookup(kind, value):
        page.goto("/powers")
        page.get_by_label("Capability").select_option(label=kind)
        page.get_by_role("textbox").fill(value)
        click_button(page, "Look up")

    submit_lookup("Reads files", "$HOME/.kube/config")
    expect(rows).to_contain_text(["bundler"])
    expect(rows.locator(".badge")).to_have_text(["Live", "Personal", "Private"])
    expect(rows.get_by_text("Live")).to_be_in_viewport(ratio=1)

    submit_lookup("Contacts", "FERRY_API_KEY")
    expect(page.get_by_role("status")).to_contain_text("matches under other capabilities")
    expect(rows).to_contain_text(["Reads secrets FERRY_API_KEY"])

    click_link(page, "with code that the scan could not read")
    expect(rows.filter(has_text="compiled")).to_contain_text("Unread code")
