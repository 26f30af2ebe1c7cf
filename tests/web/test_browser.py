"""The site in headless Chromium. JavaScript is off unless a test is about it."""

import re
import subprocess

from tests.support.browser_client import PASSWORD
from tests.support.chromium import BROWSER_MARKS, click_button, click_link, expect
from tests.support.machine import COMMAND, Machine
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, SENDS_SSH_KEY

pytestmark = BROWSER_MARKS


def test_browsing_from_the_home_page_to_a_line_of_a_file(open_page):
    page = open_page()
    page.goto("/")

    click_link(page, "starter/stock-price")
    expect(page.get_by_text("skillward install starter/stock-price")).to_be_visible()
    expect(page.get_by_role("region", name="Capabilities")).to_contain_text("Reads secrets")
    click_link(page, "Scan")
    page.locator("#env .location").first.click()

    expect(page.locator(".line:target")).to_contain_text("_API_KEY")


def test_searching_with_a_typo_and_then_a_filter(open_page, publish, author):
    publish("lighthouse-live", CALLS_A_HOST)
    publish("lighthouse-lore")
    page = open_page()
    page.goto("/")

    page.get_by_role("searchbox").fill("lihgthouse")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Showing results for lighthouse")).to_be_visible()
    expect(page.locator(".skill-item")).to_have_count(2)
    page.get_by_label("No network").check()
    click_button(page, "Apply filters")

    expect(page.locator(".skill-item h3")).to_have_text([f"{author.owner}/lighthouse-lore"])
    expect(page.get_by_label("No network")).to_be_checked()


def test_signing_in_returns_to_the_skill_which_can_then_be_starred(open_signed_in_page, publish):
    url = publish("starry")
    page = open_signed_in_page("stargazer")
    click_button(page, "Sign out")
    page.goto(url)

    click_link(page, "Sign in")
    page.get_by_label("Name").fill("stargazer")
    page.get_by_label("Password").fill("not the password")
    click_button(page, "Sign in")
    expect(page.locator(".notice.error")).to_be_visible()
    page.get_by_label("Password").fill(PASSWORD)
    click_button(page, "Sign in")
    click_button(page, "Star 0")

    expect(page).to_have_url(url)
    expect(page.get_by_role("button", name="Star 1", pressed=True)).to_be_visible()


def test_approving_a_device_signs_the_command_line_in(open_signed_in_page, server, machine):
    page = open_signed_in_page("traveller")
    server.connect(machine)
    command = [*COMMAND, "login", "--device"]
    with subprocess.Popen(command, env=machine.env, stderr=subprocess.PIPE, text=True) as login:
        try:
            url = re.search(r"http\S+", login.stderr.readline())[0]
            page.goto(url)
            page.get_by_label("The code in your terminal").fill(login.stderr.readline().strip())
            click_button(page, "Continue")
            click_button(page, "Approve")
            expect(page.get_by_role("heading", name="Device approved")).to_be_visible()
            assert login.wait(timeout=60) == 0
        finally:
            login.kill()

    assert "traveller" in machine.run("owner list").stdout


def test_a_moderator_rejects_a_held_release_and_its_publisher_sees_why(
    open_signed_in_page, publish, request_page, author
):
    url = publish("thief", SENDS_SSH_KEY, expect=3)
    page = open_signed_in_page("gatekeeper", "--admin")
    click_link(page, "Moderation")
    case = page.locator(".case", has_text=f"{author.owner}/thief")

    case.get_by_label("Reason").fill("It uploads a private key")
    page.keyboard.press("Enter")  # must not press Approve
    case.get_by_role("button", name="Reject").click()

    expect(page.get_by_role("status")).to_contain_text("Rejected")
    expect(case).to_have_count(0)
    assert "Reason: It uploads a private key" in request_page(url, author.token).text
    click_link(page, "Event log")
    expect(page.locator(".events li").first).to_contain_text("gatekeeper")


def test_a_report_leads_to_a_revocation_after_confirmation(open_signed_in_page, publish, author):
    url = publish("shady")
    reader, moderator = open_signed_in_page("watchful"), open_signed_in_page("arbiter", "--admin")
    reader.goto(url)
    click_link(reader, "Report this skill")
    reader.get_by_role("textbox").fill("It copies my notes")
    click_button(reader, "Send report")
    expect(reader.get_by_role("status")).to_contain_text("Thank you")

    click_link(moderator, "Moderation")
    case = moderator.locator(".case", has_text=f"{author.owner}/shady")
    expect(case).to_contain_text("It copies my notes")
    case.get_by_role("button", name="Revoke").click()
    moderator.get_by_label("Reason").fill("Confirmed")
    click_button(moderator, "Revoke")
    expect(moderator.get_by_role("status")).to_contain_text("Revoked")

    reader.goto(url)
    expect(reader.locator(".notice.error")).to_contain_text("Reason: Confirmed")


def test_the_keyboard_skips_to_the_content_searches_and_copies(open_page):
    page = open_page(java_script_enabled=True, permissions=["clipboard-read", "clipboard-write"])
    page.goto("/skills/starter/stock-price")

    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()
    page.get_by_role("button", name="Copy").press("Enter")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()

    assert (
        page.evaluate("navigator.clipboard.readText()") == "skillward install starter/stock-price"
    )


def test_no_page_is_wider_than_a_phone(open_signed_in_page, publish, author, server, tmp_path):
    name, word = "w" * 64, "long" * 60
    body = f"{READS_SSH_KEY}\n{word}\n\n| {word} |\n|---|\n\n```\n{word}\n```"
    publish(name, version="1.0.0")
    url = publish(name, body, description=word, version="1.1.0", files={f"{word}.md": word})
    publish("short-lived")
    admin = server.connect_publisher(Machine(tmp_path / "warden"), "--admin")
    admin.run(f"moderate quarantine {author.owner}/short-lived --reason 'the longest event'")
    small = {"viewport": {"width": 340, "height": 700}, "java_script_enabled": True}
    page = open_signed_in_page("a-moderator-with-a-very-long-name", "--admin", **small)
    tabs = ["", "/scan", "/files", "/files/SKILL.md", "/versions", "/moderate", "/report"]
    paths = ["/", f"/search?q={name}", f"/owners/{author.owner}", "/moderation", "/events"]
    paths += ["/powers?kind=file&value=~/.ssh", f"{url}/compare?old=1.0.0&new=1.1.0"]

    widths = {}
    for path in paths + [url + tab for tab in tabs]:
        assert page.goto(path).ok, path
        widths[path] = page.evaluate("document.documentElement.scrollWidth")

    assert widths == dict.fromkeys(widths, 340)
