"""Signing up, signing in and the settings pages, in a browser."""

import pytest

from tests.support.browser_client import PASSWORD, AccountSite, Browser, generate_name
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

pytestmark = BROWSER_MARKS


@pytest.fixture(scope="module")
def site(server):
    return AccountSite(server)


@pytest.fixture
def open_sign_up(site):
    site.operator.configure_sign_up("open")
    yield
    site.operator.configure_sign_up("closed")


def expect_signed_in(page, name):
    navigation = page.get_by_role("navigation", name="Site")
    expect(navigation.get_by_role("link", name=name, exact=True)).to_be_visible()


def submit_form(page, button, **values_by_name):
    for name, value in values_by_name.items():
        page.locator(f"main input[name={name}]:visible").fill(value)
    click_button(page.get_by_role("main"), button)


def test_sign_up_survives_refusals_and_a_repeated_submission(site, open_page, open_sign_up):
    taken_name, name, page = site.create_user().name, generate_name("newcomer"), open_page()
    for _ in range(21):  # more than the hourly limit
        assert Browser(site.url).submit("/signup", name=taken_name).status_code == 409
    page.goto("/signup")

    submit_form(page, "Create the account", name=taken_name, password=PASSWORD)
    expect_field_error(page.locator("[name=name]"), "is taken", taken_name)
    submit_form(page, "Create the account", name=name, password="a" * 20)
    expect_field_error(page.locator("[name=password]"), "distinct characters", "")
    repeat_next_submission(page)
    submit_form(page, "Create the account", password=PASSWORD)

    expect_signed_in(page, name)


def test_reset_ends_a_lockout(site, open_page):
    user, page = site.create_user(), open_page()
    other_browser = user.open_browser()
    for _ in range(10):
        other_browser.submit("/signin", name=user.name, password="a guess")
    page.goto("/signin")
    submit_form(page, "Sign in", name=user.name, password=PASSWORD)
    expect(page.get_by_role("alert")).to_contain_text("Too many password attempts")
    expect(page.get_by_text("Forgot your password?")).to_contain_text("admin reset-user")

    click_link(page, "Choose your password")
    repeat_next_submission(page)
    token = site.operator.reset_user(user.name)
    submit_form(page, "Save and sign in", token=token, password=PASSWORD)
    expect_signed_in(page, user.name)
    click_button(page, "Sign out")
    page.goto("/signin")
    submit_form(page, "Sign in", name=user.name, password=PASSWORD)

    expect_signed_in(page, user.name)


def test_password_change_shows_its_errors_and_is_safe_to_repeat(site, open_page_as):
    user = site.create_user()
    user.open_browser()
    page = open_page_as(user)
    page.goto("/settings/account")

    submit_form(page, "Change password", current="a guess", password="eight loud lanterns")
    expect_field_error(page.get_by_label("Current password"), "current password is wrong", "")
    repeat_next_submission(page)
    submit_form(page, "Change password", current=PASSWORD, password="eight loud lanterns")

    expect_flash(page, "Your password is changed")


def test_token_is_created_once_and_revoked_after_confirmation(site, open_page_as):
    user = site.create_user()
    page = open_page_as(user)
    page.goto("/settings/tokens")
    page.get_by_label("Scope").select_option("publish")
    submit_form(page, "Create", label="x" * 101, days="7")
    expect_field_error(page.get_by_label("Label"), "limit of 100 characters", "x" * 101)

    repeat_next_submission(page)
    submit_form(page, "Create", label="Release job")
    expect_flash(page, "skillward-token-v1-")
    page.reload()

    expect(page.get_by_role("status")).to_have_count(0)
    (token,) = [token for token in user.call("GET", "tokens") if token["label"] == "Release job"]
    assert (token["scope"], token["expires"] - token["created"]) == ("publish", 7 * 86400)
    click_button(page, "Revoke Release job")
    expect(page.get_by_role("main")).to_contain_text("cannot be undone")
    repeat_next_submission(page)
    click_button(page, "Revoke")
    expect_flash(page, "Revoked the token “Release job”")
    assert len(user.call("GET", "tokens")) == 1


def test_device_approval_is_safe_to_repeat(site, open_page_as):
    page = open_page_as(site.create_user())
    code = site.anonymous.call("POST", "device/code", {"label": "laptop"})["user_code"]
    page.goto("/device")
    submit_form(page, "Continue", code="AAAA-AAAA")
    expect_field_error(page.locator("[name=code]"), "No pending device login", "AAAA-AAAA")
    submit_form(page, "Continue", code=code)

    repeat_next_submission(page)
    click_button(page, "Approve")

    expect(page.get_by_role("heading", name="Device approved")).to_be_visible()


def test_administrator_cannot_leave_as_the_only_admin(site, open_page_as):
    administrator = site.create_user(role="admin")
    team, page = administrator.create_organisation(), open_page_as(administrator)

    page.goto(f"/settings/organisations/{team}")

    expect(page.get_by_role("table")).to_contain_text(f"{team} would have no admin")
    expect(page.get_by_role("button", name="Leave")).to_have_count(0)
    administrator.call("DELETE", f"owners/{team}/members/{administrator.name}", expect=409)
    administrator.add_member(team, site.create_user(), "admin")
    page.reload()
    click_button(page, "Leave")
    key_id = administrator.keys[team].id
    expect(page.get_by_role("listitem").filter(has_text=key_id)).to_contain_text("is barred")
    click_button(page, "Leave")
    expect_flash(page, f"is no longer a member of {team}")


def test_administrator_is_warned_before_removing_the_last_admin(site, open_page_as):
    admin = site.create_user()
    team, page = admin.create_organisation(), open_page_as(site.create_user(role="admin"))
    page.goto(f"/settings/organisations/{team}")

    click_button(page, f"Remove {admin.name}")

    expect(page.get_by_role("main")).to_contain_text(f"{team} will have no admin key")
    click_link(page, "Cancel")
    assert list(admin.get_key_states(team).values()) == ["active"]


def test_only_a_confirmed_role_change_bars_a_members_key(site, open_page_as):
    admin, member = site.create_user(), site.create_user()
    team, page = admin.create_organisation(), open_page_as(admin)
    key_id = admin.add_member(team, member, "maintain").keys[team].id
    page.goto(f"/settings/organisations/{team}")

    page.locator(".panel select").select_option("read")
    submit_form(page, "Add", name=member.name)
    expect_field_error(page.get_by_label("User", exact=True), "with the role maintain", member.name)
    expect(page.locator(".panel select")).to_have_value("read")
    page.get_by_label(f"Role of {member.name}", exact=True).select_option("publish")
    click_button(page, f"Save the role of {member.name}")
    expect(page.get_by_role("main")).to_contain_text(f"The key {key_id}")
    assert admin.get_key_states(team)[key_id] == "active"
    click_button(page, "Change the role")

    expect_flash(page, f"{member.name} has the role publish")
    assert admin.get_key_states(team)[key_id] == "barred"


def test_settings_confirm_each_save_and_fit_a_phone(site, open_page_as):
    user, member = (site.create_user(name=generate_name("u").ljust(64, "u")) for _ in range(2))
    team, label = generate_name("t").ljust(64, "t"), "发布任务的访问令牌" * 11
    page = open_page_as(user, viewport=PHONE_VIEWPORT, java_script_enabled=True)

    def save(button, message, **values):
        submit_form(page, button, **values)
        expect_flash(page, message)
        check_phone_layout(page)

    page.goto("/settings/organisations")
    submit_form(page, "Create", name=member.name, display_name=label)
    expect_field_error(page.locator("[name=name]"), "is taken", member.name)
    check_phone_layout(page)
    repeat_next_submission(page)
    save("Create", f"Created {team}", name=team)
    expect(page.get_by_label("Display name")).to_have_value(label)
    save("Save", "The settings are saved", display_name="数据团队")
    page.locator(".panel select").select_option("publish")
    save("Add", "is a member", name=member.name)
    click_button(page, f"Remove {member.name}")
    check_phone_layout(page)
    page.goto("/settings/tokens")
    page.get_by_label("Owner").select_option(team)
    save("Create", "Copy your new token", label=label)
    key_ids = [member.request_key(team).id, user.enroll(team).request_key(team).id]
    page.goto("/settings/keys")
    save(f"Deny {key_ids[0]}", "Denied the key")
    page.goto("/settings/organisations")
    check_phone_layout(page)
