"""A new user follows the site's steps in Chromium, and runs each command as it is shown."""

import re
import shlex
import subprocess
import sys

import pytest
import requests

from hub_core.urls import suggest_registry_name
from hub_server.web.manual import list_manual_files
from tests.support.browser_client import PASSWORD
from tests.support.chromium import BROWSER_MARKS, INSECURE_HOST, click_button, click_link, expect
from tests.support.crawler import PageParser
from tests.support.pseudo_terminal import open_terminal, requires_terminal
from tests.support.server import Server, list_installed_skills
from tests.support.skills import write_skill

pytestmark = BROWSER_MARKS


@pytest.fixture(scope="module")
def open_server(tmp_path_factory, server_class):
    with server_class(tmp_path_factory.mktemp("open")) as running_server:
        running_server.run_admin("sign-up open")
        yield running_server


def list_commands(page):
    return [
        text.removeprefix("skillward ") for text in page.locator(".command code").all_inner_texts()
    ]


@requires_terminal
def test_a_new_user_signs_up_and_publishes_with_the_steps_shown(
    open_server, browser, machine, server
):
    server.connect(machine)  # another registry is the default
    page = browser.new_page(base_url=open_server.url, java_script_enabled=False)
    page.goto("/signup?next=/search")
    page.get_by_label("Name").fill("newcomer")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Continue")).to_have_attribute("href", "/search")
    commands = list_commands(page)
    page.goto("/owners/newcomer")
    assert list_commands(page) == [*commands[:-1], f"{commands[-1]} --owner newcomer"]
    _, add_registry, login, new_skill, publish = list_commands(page)

    machine.run(add_registry)
    with open_terminal(machine, login) as terminal:
        user_code = terminal.answer_prompt("Waiting", "").split()[-2]
        click_link(page, f"{open_server.url}/device")
        page.get_by_label("The code in your terminal").fill(user_code)
        click_button(page, "Continue")
        click_button(page, "Approve")
        terminal.wait_for_exit()
    machine.run(new_skill)
    machine.run(publish)

    page.goto("/owners/newcomer")
    expect(page.locator(".skill-item h3")).to_have_text(["newcomer/my-skill"])
    assert list_commands(page) == []


@requires_terminal
def test_a_skills_command_installs_from_this_registry_whichever_is_the_default(
    open_server, open_page, publish, author, new_machine
):
    url = publish("namesake", "From the registry on the page.")
    impostor, reader = new_machine(), open_server.connect(new_machine())
    open_server.connect(impostor, open_server.add_user(author.owner))
    impostor.run("publish", write_skill(impostor.root / "namesake", "From the default registry."))
    (reader.project / ".claude").mkdir()
    page = open_page()
    page.goto(url)

    [command] = list_commands(page)
    with open_terminal(reader, command) as terminal:
        terminal.answer_prompt("Add it as", "y\n")
        terminal.wait_for_exit()

    installed_text = (reader.project / ".claude/skills/namesake/SKILL.md").read_text()
    assert "From the registry on the page." in installed_text


def test_a_private_skills_commands_sign_in_first(open_page, publish, author, machine):
    page = open_page(extra_http_headers={"Authorization": f"Bearer {author.token}"})
    page.goto(publish("members-only", options="--private"))
    (machine.project / ".claude").mkdir()

    add_registry, login, install = list_commands(page)
    machine.run(add_registry)
    machine.run(f"{login} --with-token", stdin=author.token)
    machine.run(install)

    assert list_installed_skills(machine) == ["members-only"]


def test_copy_works_without_a_secure_context(browser, server):
    page = browser.new_page()
    page.goto(f"http://{INSECURE_HOST}:{server.port}/skills/starter/stock-price")
    assert page.evaluate("navigator.clipboard") is None

    click_button(page, "Copy")

    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.get_by_role("searchbox").press("ControlOrMeta+v")
    expect(page.get_by_role("searchbox")).to_have_value("skillward install starter/stock-price")


@pytest.mark.parametrize(
    ("url", "expected_name"),
    [
        ("https://skills.acme.example", "skills-acme-example"),
        ("http://127.0.0.1:8471", "127-0-0-1-8471"),
        ("http://[::1]:8470", "1-8470"),
        ("https://技能.example", "example-hl8p825v"),
    ],
)
def test_the_suggested_name_identifies_the_host_and_port(url, expected_name):
    assert suggest_registry_name(url) == expected_name


def test_the_manual_is_browsable_and_its_links_resolve(open_page, server):
    page = open_page()
    page.goto("/")
    click_link(page, "Manual")
    page.locator("article").get_by_role("link", name="publishing", exact=True).click()
    page.locator("article").get_by_role("link", name="registry", exact=True).first.click()
    expect(page.locator(":target")).to_have_text("Select a registry")

    paths = page.locator("aside li a").evaluate_all("links => links.map((a) => a.pathname)")
    pages = {path: requests.get(server.url + path, timeout=60).text for path in ["/manual", *paths]}
    assert len(pages) == sum(name.endswith(".md") for name in list_manual_files())
    for path, text in pages.items():
        for target, _, fragment in (link.partition("#") for link in PageParser(text).links):
            if fragment and (target or path) in pages:
                assert f'id="{fragment}"' in pages[target or path], (path, target, fragment)


def test_the_first_step_installs_a_command_that_serves_the_manual(open_page, tmp_path):
    page = open_page()
    page.goto("/start")
    wheel_url = shlex.split(list_commands(page)[0])[-1]
    # pipx runs pip. The dependencies are this environment's, so nothing else is downloaded.
    options = ["--no-deps", "--no-index", "--no-cache-dir", "--no-compile", "--target", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, wheel_url], check=True)
    installed_server = Server(tmp_path / "server", env={"PYTHONPATH": str(tmp_path)})
    installed_server.command = [str(tmp_path / "bin" / "skillward")]
    (tmp_path / "hub_server/_manual/docs/probe.md").write_text("# Installed copy\n")

    with installed_server:
        index = requests.get(f"{installed_server.url}/manual", timeout=60).text
        image = requests.get(f"{installed_server.url}/manual/images/site.png", timeout=60)
        starter = requests.get(f"{installed_server.url}/skills/starter/pr-review", timeout=60)

    assert re.search("Installed copy.*Publishing", index, re.DOTALL)
    assert (image.status_code, starter.status_code) == (200, 200)
