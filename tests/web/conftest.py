import pytest
import requests

from hub_server.accounts.sessions import start_session
from hub_server.bootstrap import open_registry
from tests.support.api_client import RegistryFixture
from tests.support.browser_client import PASSWORD
from tests.support.skills import write_skill


@pytest.fixture
def publish(author, tmp_path):
    """Publish with the real command, and return the skill's path on the site."""

    def publish(name, *arguments, options="", expect=0, **contents):
        directory = write_skill(tmp_path / name, *arguments, **contents)
        author.run(f"publish {options}", directory, expect=expect)
        return f"/skills/{author.owner}/{name}"

    return publish


@pytest.fixture
def request_page(server):
    def request_page(path, token=None, *, form=None, expect=200, **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        method = "GET" if form is None else "POST"
        response = requests.request(
            method, server.url + path, headers=headers, data=form, timeout=60
        )
        assert response.status_code == expect, response.text
        return response

    return request_page


@pytest.fixture(scope="session")
def moderator(server):
    """An administrator's token."""
    return server.add_user("site-warden", "--admin")


@pytest.fixture(scope="module")
def browser(pytestconfig):
    from tests.support.chromium import CHROMIUM, INSECURE_HOST, expect, playwright

    expect.set_options(timeout=30_000)
    rules = f"MAP {INSECURE_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    arguments = [f"--host-resolver-rules={rules}", "--no-proxy-server"]
    if pytestconfig.getoption("--https-proxy"):  # Chromium has no option for one more CA
        arguments.append("--ignore-certificate-errors")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=arguments)


@pytest.fixture
def open_page(browser, server):
    """Fails the test if a page requests another host, or violates its security policy."""
    contexts, requested_urls, console_messages = [], [], []

    def open_page(**options):
        options = {"java_script_enabled": False, "base_url": server.url} | options
        options["ignore_https_errors"] = server.url.startswith("https:")  # for `page.request`
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: requested_urls.append(request.url))
        page.on("console", lambda message: console_messages.append(message.text))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert [url for url in requested_urls if not url.startswith(server.url)] == []
    assert [line for line in console_messages if "Content Security Policy" in line] == []


@pytest.fixture
def open_signed_in_page(open_page, server):
    """Create a user and set their password on the site, which signs them in."""

    def open_signed_in_page(name, *options, **page_options):
        page = open_page(**page_options)
        page.goto("/signin/first")
        page.get_by_label("Token").fill(server.add_user(name, *options))
        page.locator("input[name=password]").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_role("button", name="Sign out").wait_for()
        return page

    return open_signed_in_page


@pytest.fixture(scope="session")
def registry(server):
    return RegistryFixture(server)


@pytest.fixture(scope="session")
def registry_context(server):
    return open_registry(server.settings)


@pytest.fixture
def open_page_as(open_page, server, registry_context):
    """Open a page with a new session of `client`, which is faster than signing in."""

    def open_page_as(client, **page_options):
        with registry_context.write() as tx:
            cookie = start_session(tx, client.name)
        page = open_page(**page_options)
        page.context.add_cookies([{"name": server.cookie_name, "value": cookie, "url": server.url}])
        return page

    return open_page_as
