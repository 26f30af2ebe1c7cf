"""The page that shows who has a release."""

import pytest

from tests.support.api_client import RegistryFixture, make_unique_skill
from tests.support.chromium import BROWSER_MARKS, PHONE_VIEWPORT, click_button, click_link, expect
from tests.teams.fixtures import READS_TWO_SECRETS, Team, build_installation, send_report

pytestmark = BROWSER_MARKS


@pytest.fixture
def team(server):
    return Team(RegistryFixture(server), None, server.url)


def check_layout_and_links(page):
    assert page.locator("html").evaluate("html => html.scrollWidth") <= PHONE_VIEWPORT["width"]
    for link in page.locator("main a").all():
        assert page.request.get(link.evaluate("link => link.href")).ok, link.inner_text()


def test_admin_follows_an_incident_on_a_phone(team, open_page_as):
    name, version = "n" * 60, f"1.0.0-{'x' * 50}"
    release = team.admin.publish(make_unique_skill(name, READS_TWO_SECRETS), version)
    ann, bob, carol = (team.add_member() for _ in range(3))
    page = open_page_as(team.admin, viewport=PHONE_VIEWPORT)
    page.goto(f"/owners/{team.name}")
    click_link(page, "Who has a skill")
    expect(page.locator("pre")).to_contain_text(f"registry: {team.url}")
    check_layout_and_links(page)

    project = "~/项目/" + "周报" * 40 + "/<script>" + "p" * 200
    installation = build_installation(release["digest"], project=project, secrets=["K" * 200])
    send_report(ann, installation, machine="m" * 200)
    send_report(bob, removed=[installation])
    assert carol.download(release).ok
    team.admin.submit_action("revoke", name=name, version=version, reason="窃取密钥" * 40)
    page.reload()
    check_layout_and_links(page)
    click_link(page, f"{release['skill']} {version}")

    expect(page.get_by_role("heading", name="1 installed, 1 removed")).to_be_visible()
    expect(page.locator("#copies li").first).to_contain_text(f"Installed {ann.name}")
    expect(page.locator("#copies li").last).to_contain_text(project)
    expect(page.locator("#downloads")).to_contain_text(f"{carol.name} No reported copy")
    expect(page.locator("dl")).to_contain_text("~/.ssh/id_rsa")
    check_layout_and_links(page)

    click_link(page, f"{release['skill']} {version}")
    click_link(page, "Who has it")
    page.get_by_label("Release, name or digest").fill(f"{team.name}/typo")
    click_button(page, "Look up")
    expect(page.get_by_role("alert")).to_contain_text("There is no skill")
    expect(page.get_by_label("Release, name or digest")).to_have_value(f"{team.name}/typo")


def test_maintainer_is_offered_no_link(team, open_page_as):
    release = team.admin.publish()
    page = open_page_as(team.add_member("maintain"))

    for path in (f"/owners/{team.name}", f"/skills/{release['skill']}"):
        page.goto(path)
        expect(page.locator("a[href^='/inventory']")).to_have_count(0)
    assert page.goto(f"/inventory?owner={team.name}").status == 403
