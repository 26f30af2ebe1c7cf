"""Linking an account to an OpenID identity, in a browser."""

from tests.support.browser_client import Browser, generate_name
from tests.support.chromium import (
    BROWSER_MARKS,
    click_button,
    click_link,
    expect,
    expect_flash,
    repeat_next_submission,
)
from tests.support.oidc_provider import authorize_at_provider, run_federated_site, sign_up

pytestmark = BROWSER_MARKS


def test_identity_of_another_user_is_refused_and_an_unused_one_is_linked(
    browser, tmp_path, server_class
):
    with (
        run_federated_site(tmp_path, server_class) as site,
        browser.new_context(base_url=site.url) as context,
    ):
        site.operator.configure_sign_up("provider", domains=["example.com"])
        other_user, user = (
            sign_up(Browser(site.url), generate_name("other")).user,
            site.create_user(),
        )
        session, page = user.open_browser(), context.new_page()
        context.add_cookies(
            [{"name": item.name, "value": item.value, "url": site.url} for item in session.cookies]
        )

        page.goto(authorize_at_provider(session, other_user))

        expect(page.get_by_role("alert")).to_contain_text(f"already linked to {other_user}")
        click_link(page, "Back to your account")
        expect(page.get_by_role("navigation", name="Site")).to_contain_text(user.name)
        page.goto(authorize_at_provider(session, generate_name("subject")))
        repeat_next_submission(page)
        click_button(page, "Link accounts")
        expect_flash(page, "Your account is linked to Example ID")
