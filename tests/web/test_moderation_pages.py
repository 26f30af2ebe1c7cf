"""Moderating in a browser."""

import pytest

from tests.support.api_client import make_unique_skill
from tests.support.chromium import (
    BROWSER_MARKS,
    PHONE_VIEWPORT,
    check_phone_layout,
    click_button,
    click_link,
    expect,
    expect_field_error,
    expect_flash,
    repeat_next_submission,
)
from tests.support.skills import READS_SSH_KEY, SENDS_SSH_KEY

pytestmark = BROWSER_MARKS

CHINESE_REASON = "这个技能会把用户的私钥上传到第三方服务器\u3000请立即处理" * 3


@pytest.fixture
def publisher(registry):
    return registry.create_user()


@pytest.fixture
def warden(registry):
    return registry.create_user(keyed=False, admin=True)


@pytest.fixture
def page(open_page_as, warden):
    return open_page_as(warden)


@pytest.fixture
def team(publisher):
    organisation = publisher.create_organisation()
    organisation.call("PATCH", f"/v1/owners/{organisation.owner}", {"requires_review": True})
    return organisation


def build_url(release, tab=""):
    return f"/skills/{release['skill']}@{release['version']}{tab}"


def find_case(page, release, text=""):
    return page.locator(".case", has_text=f"{release['skill']} ").filter(has_text=text)


def list_buttons(container):
    return container.get_by_role("button").all_inner_texts()


def decide(container, action, reason=""):
    container.get_by_label("Reason").fill(reason)
    click_button(container, action)


def test_repeated_approval_decides_one_case_and_keeps_the_scan_hold(page, team, warden):
    release = team.publish(make_unique_skill(body=SENDS_SSH_KEY))
    page.goto("/moderation")

    repeat_next_submission(page)
    decide(find_case(page, release, "Review required"), "Approve", "The team asked for it")

    expect_flash(page, "It is held: the scan blocks it")
    expect(find_case(page, release)).to_contain_text(["Held by the scan"])
    decide(find_case(page, release), "Reject", "It uploads a key")
    click_link(page, "Decided")
    newest, previous = page.locator(".case").all()[:2]
    expect(newest).to_contain_text(f"Outcome: reject, by {warden.name}")
    expect(newest).to_contain_text("Reason: It uploads a key")
    expect(previous).to_contain_text("Reason: The team asked for it")


def test_each_report_reaches_the_queue_and_survives_an_approval(
    page, open_page_as, registry, publisher
):
    release = publisher.publish(make_unique_skill(body=READS_SSH_KEY))
    reader = open_page_as(registry.create_user(keyed=False))
    reader.goto(build_url(release, "/report"))
    field = reader.get_by_role("textbox")
    for text, message in ((" ", "needs a reason"), ("长" * 1001, "limit of 1,000 characters")):
        field.fill(text)
        click_button(reader, "Send report")
        expect_field_error(field, message, text)
    for text in ("It reads my key", "line\n" * 200):  # 1,200 characters with CRLF
        reader.goto(build_url(release, "/report"))
        field.fill(text)
        click_button(reader, "Send report")
        expect_flash(reader, "The moderators have your report")

    page.goto(build_url(release, "/moderate"))
    decide(find_case(page, release, "Findings to clear"), "Approve")

    expect(page.locator(".case")).to_contain_text(["It reads my key", "line"])


def test_invalid_reason_is_shown_beside_the_field_and_can_be_corrected(page, publisher):
    release = publisher.publish()
    page.goto(build_url(release, "/moderate"))
    field = page.get_by_label("Reason")

    decide(page.get_by_role("region", name="This version"), "Quarantine", "x" * 1001)
    expect_field_error(field, "limit of 1,000 characters", "x" * 1001)
    decide(page, "Quarantine")
    expect_field_error(field, "needs a reason", "")
    decide(page, "Quarantine", "Reported")

    expect_flash(page, f"Quarantined {release['skill']} 1.0.0")
    expect(page).to_have_url(build_url(release, "/moderate"))


def test_skill_quarantine_is_listed_and_holds_a_new_version_until_lifted(page, publisher, warden):
    release = publisher.publish()
    page.goto(build_url(release, "/moderate"))
    whole_skill = page.get_by_role("region", name="The whole skill")
    assert list_buttons(whole_skill) == ["Certify", "Quarantine", "Revoke"]
    decide(whole_skill, "Quarantine", "Under investigation")
    expect_flash(page, "Quarantined every version")

    update = publisher.publish(version="1.0.1")

    assert update["state"] == "held"
    page.goto("/moderation")
    click_link(page, "Quarantines")
    entry = page.locator(".case").first.locator("li").first
    expect(entry).to_contain_text(f"by {warden.name}Under investigation")
    click_button(entry, "Lift")
    expect_flash(page, "Lifted the quarantine of every version")
    assert publisher.get_release_info(update)["state"] == "live"


def test_ban_needs_a_confirmed_reason_and_its_end_keeps_a_quarantine(page, publisher):
    release = publisher.publish()
    page.goto(f"/owners/{publisher.name}")

    click_button(page, "Ban")
    expect(page.get_by_role("main")).to_contain_text("This quarantines 1 release")
    click_button(page, "Ban")
    expect_field_error(page.get_by_label("Reason"), "needs a reason", "")
    assert publisher.get_release_info(release)["state"] == "live"
    decide(page, "Ban", "Spam")
    expect_flash(page, f"Banned {publisher.name}")
    page.goto(build_url(release, "/moderate"))
    this_version = page.get_by_role("region", name="This version")
    assert list_buttons(this_version) == ["Quarantine", "Revoke", "Purge"]
    decide(this_version, "Quarantine", "It steals keys")
    page.goto(f"/owners/{publisher.name}")
    decide(page, "Unban")

    expect_flash(page, "Unbanned")
    info = publisher.get_release_info(release)
    assert (info["state"], info["reason"]) == ("quarantined", "It steals keys")


def test_purge_confirms_each_version_and_the_publisher_sees_them(
    page, open_page_as, publisher, warden
):
    skill = make_unique_skill()
    release = publisher.publish(skill)
    warden.submit_decision("revoke", publisher.publish(version="2.0.0"), reason="Malware")
    page.goto(build_url(release, "/moderate"))
    decide(page.get_by_role("region", name="This version"), "Purge", "A leaked secret")
    expect(page.get_by_role("main")).to_contain_text("cannot be undone")
    publisher.publish(skill, "1.0.1")

    click_button(page, "Purge")

    expect(page.get_by_role("alert")).to_contain_text("The effects have changed")
    expect(page.get_by_role("main")).to_contain_text(f"1.0.0, {release['skill']} 1.0.1")
    assert publisher.get_release_info(release)["state"] == "live"
    repeat_next_submission(page)
    click_button(page, "Purge")
    expect_flash(page, "1.0.0 and 1 version with the same files")
    owner_page = open_page_as(publisher)
    owner_page.goto(f"/owners/{publisher.name}")
    unserved = owner_page.locator("section", has_text="Not being served").locator(".badge")
    expect(unserved).to_have_text(["Purged", "Revoked", "Purged"])


def test_maintainers_find_their_queue_and_get_only_buttons_that_work(
    open_page_as, registry, publisher, team
):
    reviewer = team.add_member(registry.create_user(keyed=False), "maintain")
    release = team.publish()
    own_page, page, stale_page = map(open_page_as, (publisher, reviewer, reviewer))
    for tab in (own_page, page, stale_page):
        tab.goto("/")
        click_link(tab, "Reviews")
        expect(find_case(tab, release)).to_be_visible()

    assert list_buttons(find_case(own_page, release)) == ["Reject"]
    expect(find_case(own_page, release)).to_contain_text("you cannot review it")
    expect(page.get_by_role("navigation", name="Moderation")).to_have_text("Open Decided")
    decide(find_case(page, release), "Approve")
    expect_flash(page, "It is live")
    decide(find_case(stale_page, release), "Reject", "Too late")
    expect(stale_page.get_by_role("alert")).to_contain_text(f"approve, by {reviewer.name}")


def test_decision_returns_to_its_page_of_the_queue(open_page_as, registry, team):
    reviewer = team.add_member(registry.create_user(keyed=False), "maintain")
    skill = make_unique_skill()
    releases = [team.publish(skill, f"1.0.{patch}") for patch in range(52)]
    page = open_page_as(reviewer)
    page.goto("/moderation")
    click_link(page, "Next")

    decide(page.locator(".case").first, "Approve")

    expect(page).to_have_url("/moderation?page=2")
    expect(page.locator(".case h2 small")).to_have_text(["1.0.51"])
    decide(page.locator(".case"), "Approve")
    expect(page.locator(".case")).to_have_count(50)
    # The other tests expect their cases on the first page of the shared queue.
    team.submit_action("revoke", version=releases[0]["version"], reason="unused")


def test_moderation_pages_fit_a_phone(open_page_as, warden, publisher):
    owner = publisher.switch_owner(publisher.name.ljust(64, "o"))
    publisher.call("POST", "/v1/owners", {"name": owner.owner})
    release = owner.publish(make_unique_skill("w" * 64), f"1.0.0-{'long' * 10}")
    for reason in (CHINESE_REASON, "word" * 200):
        body = {"reason": reason, "version": release["version"]}
        publisher.call("POST", f"/v1/skills/{release['skill']}/reports", body)
    warden.submit_decision("quarantine", skill=release["skill"], reason=CHINESE_REASON)
    warden.submit_decision("dismiss", case=warden.list_cases(release)[1]["id"], reason="x" * 900)
    page = open_page_as(warden, viewport=PHONE_VIEWPORT, java_script_enabled=True)

    for path in ("", "?view=decided", "/quarantines"):
        page.goto(f"/moderation{path}")
        check_phone_layout(page)
    page.goto(build_url(release, "/moderate"))
    check_phone_layout(page)
    decide(page.get_by_role("region", name="This version"), "Revoke", CHINESE_REASON)
    expect(page.get_by_label("Reason")).to_have_value(CHINESE_REASON)
    check_phone_layout(page)
    click_button(page, "Revoke")
    expect_flash(page, "Revoked")
    check_phone_layout(page)
