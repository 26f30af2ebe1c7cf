"""Helpers for tests that drive the site in headless Chromium."""

import os
import re
import shutil
from pathlib import Path

import pytest
import requests

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
expect = playwright.expect
CHROMIUM = shutil.which("chromium")
# A host name for 127.0.0.1 that, unlike loopback, is not a secure context.
INSECURE_HOST = "registry.test"
PHONE_VIEWPORT = {"width": 390, "height": 844}

BROWSER_MARKS = [
    pytest.mark.browser,
    pytest.mark.skipif(not CHROMIUM, reason="there is no `chromium` on PATH"),
]


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def click_link(page, name):
    page.get_by_role("link", name=name).first.click()


def expect_flash(page, text):
    expect(page.get_by_role("status")).to_contain_text(text)


def expect_field_error(field, message, kept_value):
    expect(field).to_have_accessible_description(re.compile(re.escape(message)))
    expect(field).to_have_value(kept_value)


def repeat_next_submission(page):
    """Send the next form twice and drop the first response, as a double click does."""

    def send_twice(route):
        request = route.request
        if request.method == "POST":
            cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
            first_response = requests.post(
                request.url,
                request.post_data_buffer,
                headers={"Content-Type": request.headers["content-type"]},
                cookies=cookies,
                allow_redirects=False,
                timeout=60,
            )
            assert first_response.status_code == 303, first_response.text
        route.continue_()

    page.route(lambda url: "/static/" not in url, send_twice, times=1)


def check_phone_layout(page):
    """Neither the page nor a table may scroll sideways. Set SCREENSHOTS to a directory to look."""
    page.wait_for_load_state()
    if directory := os.environ.get("SCREENSHOTS"):
        count = len(list(Path(directory).glob("*.png")))
        page.screenshot(path=Path(directory, f"{count:02}.png"), full_page=True)
    overflows = page.locator("html, .scroll").evaluate_all(
        "elements => elements.map(element => element.scrollWidth - element.clientWidth)"
    )
    assert set(overflows) == {0}, page.url
