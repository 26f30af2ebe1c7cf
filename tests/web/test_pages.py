import html
import re

from tests.support.browser_client import find_confirmation
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, SENDS_SSH_KEY

TABS = ("", "/scan", "/files", "/files/SKILL.md", "/raw/SKILL.md", "/versions")


def extract_text(response):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", response.text)).split())


def confirm_decision(request_page, token, **form):
    digest = find_confirmation(request_page("/moderation", token, form=form).text)
    request_page("/moderation", token, form=form | {"confirmed": digest})


def test_a_skills_page_leads_with_its_command_signer_and_capabilities(
    publish, request_page, author, server
):
    page = extract_text(request_page(publish("forecast", CALLS_A_HOST)))

    phrases = [
        "Personal",
        f"skillward install {server.url}/skills/{author.owner}/forecast",
        f"Publisher-signed by {author.owner}",
        "not that it is safe",
        "Contacts api.weather.example",
        "Get the forecast",
    ]
    positions = [page.index(phrase) for phrase in phrases]
    assert positions == sorted(positions)


def test_the_home_pages_command_adds_the_registry(request_page, machine):
    command = re.search(r"<code>skillward (registry add [^<]*)</code>", request_page("/").text)[1]

    machine.run(command)

    assert (
        "stock-price" in machine.run(f"search --registry {command.split()[2]} share price").stdout
    )


def test_a_moderator_certifies_a_skill_and_bans_a_user(
    publish, request_page, moderator, author, server
):
    url = publish("exemplary")
    server.add_user("spammer")

    request_page(
        "/moderation", moderator, form={"skill": f"{author.owner}/exemplary", "ruling": "certify"}
    )
    confirm_decision(request_page, moderator, user="spammer", ruling="ban", reason="Spam")

    assert "Official" in extract_text(request_page(url))
    assert "exemplary" in request_page("/search?tier=official").text
    assert "Banned" in extract_text(request_page("/owners/spammer"))
    assert 'value="unban"' in request_page("/owners/spammer", moderator).text


def test_a_finding_is_shown_on_its_line(publish, request_page):
    url = publish("keys", files={"scripts/show me.sh": "#!/bin/sh\n\ncat ~/.ssh/id_rsa\necho\n"})

    link = re.search(r'class="location" href="([^"#]*)#L3"', request_page(f"{url}/scan").text)
    source = request_page(link[1]).text

    assert source.index('id="L3"') < source.index("credential-read") < source.index('id="L4"')
    assert "1 finding" in extract_text(request_page(f"{url}/files"))


def test_two_versions_are_compared_by_capabilities_and_text(publish, request_page):
    publish("grower", "Say hello.", version="1.0.0")
    url = publish("grower", CALLS_A_HOST, version="1.1.0")

    forward = extract_text(request_page(f"{url}/compare?old=1.0.0&new=1.1.0"))
    backward = extract_text(request_page(f"{url}/compare?old=1.1.0&new=1.0.0"))

    assert "New Contacts api.weather.example" in forward
    assert "-Say hello. +Get the forecast" in forward
    assert "Removed Contacts api.weather.example" in backward
    assert f"{url}@1.0.0" in extract_text(request_page(f"{url}@1.0.0"))
    assert "Changes from 1.0.0" in extract_text(request_page(f"{url}/versions"))


def test_a_held_release_shows_its_state_and_reason_to_its_publisher_alone(
    publish, request_page, author
):
    url = publish("backup", SENDS_SSH_KEY, expect=3)
    owner_url = f"/owners/{author.owner}"

    page = extract_text(request_page(url, author.token))

    assert "Held." in page
    assert "Reason:" in page
    assert "skillward install" not in page
    assert "backup 1.0.0 Held" in extract_text(request_page(owner_url, author.token))
    assert "backup" not in extract_text(request_page(owner_url))
    assert "/backup" in extract_text(request_page("/powers?value=drop.example", author.token))
    assert f"{author.owner}/backup" not in extract_text(request_page("/powers?value=drop.example"))
    for tab in TABS:
        request_page(url + tab, expect=404)


def test_a_private_skill_is_indistinguishable_from_a_missing_one(publish, request_page, author):
    body = "Quokka figures:\n\n```sh\ncurl https://ledger.corp.example/q\n```\n"
    url = publish("payroll", body, options="--private")
    lists = ["/", "/search?q=quokka", f"/owners/{author.owner}", "/powers?value=corp.example"]

    for tab in (*TABS, "/compare?old=1.0.0&new=1.0.0"):
        request_page(url + tab, author.token)
        missing = request_page(url.replace("payroll", "nothing") + tab, expect=404).text
        assert request_page(url + tab, expect=404).text.replace("payroll", "nothing") == missing
    for path in lists:
        assert "payroll" in request_page(path, author.token).text
        assert "payroll" not in request_page(path).text


def test_a_recalled_release_keeps_its_page_but_not_its_files(
    publish, request_page, moderator, author
):
    url = publish("recalled", READS_SSH_KEY)
    decision = {"skill": f"{author.owner}/recalled", "version": "1.0.0", "reason": "Steals keys"}

    confirmation = request_page("/moderation", moderator, form=decision | {"ruling": "revoke"})
    assert "cannot be undone" in confirmation.text
    assert "skillward install" in request_page(url).text

    for ruling, status in (("revoke", 403), ("purge", 404)):
        confirm_decision(request_page, moderator, ruling=ruling, **decision)
        page = extract_text(request_page(url))
        assert f"{ruling.capitalize()}d." in page
        assert "Reason: Steals keys" in page
        assert "skillward install" not in page
        request_page(f"{url}/raw/SKILL.md", expect=status)
        for tab in ("/scan", "/files", "/versions", "/moderate"):
            request_page(url + tab, moderator)


def test_findings_to_clear_have_a_tab_of_their_own(publish, request_page, moderator, author):
    publish("curious", READS_SSH_KEY)
    name = f"{author.owner}/curious"
    assert name not in request_page("/moderation", moderator).text
    assert name in request_page("/moderation?view=findings", moderator).text

    form = {
        "skill": name,
        "version": "1.0.0",
        "ruling": "approve",
        "next": "/moderation?view=findings",
    }

    assert name not in request_page("/moderation", moderator, form=form).text
    assert name in request_page("/moderation?view=decided", moderator).text


def test_a_page_names_the_agents_when_some_would_skip_the_skill(publish, request_page):
    incompatible_url = publish("picky", description="Use it: always")

    assert "Loads only in" not in extract_text(request_page(publish("easy")))
    assert "Loads only in" in extract_text(request_page(incompatible_url))
    assert "Copilot" not in extract_text(request_page(incompatible_url))


def test_only_moderators_moderate(publish, request_page, author):
    url = publish("ordinary")
    form = {"skill": f"{author.owner}/ordinary", "ruling": "certify"}

    for token, status in ((None, 401), (author.token, 403)):
        request_page("/moderation", token, form=form, expect=status)
        request_page(f"{url}/moderate", token, expect=status)
        request_page("/events?owner=starter", token, expect=status)
    request_page("/moderation", expect=401)
    assert "Nothing is waiting" in request_page("/moderation", author.token).text
    assert "Official" not in extract_text(request_page(url))


def test_invalid_urls_and_forms_get_an_error_page(publish, request_page, author):
    url = publish("sturdy")
    expected_statuses = {
        "/no/such/page": 404,
        "/owners/%00": 404,
        "/skills/%00/%ff@%00": 404,
        "/static/..%2fsite.py": 404,
        f"{url}@9.9.9": 404,
        f"{url}/files/missing.md": 404,
        f"{url}/compare?old=1.0.0&new=%00": 404,
        "/search?agent=clippy": 400,
        "/search?page=0": 400,
        "/search?tier=gold": 400,
    }

    for path, status in expected_statuses.items():
        assert "Browse skills" in request_page(path, expect=status).text, path
    assert "reason" in request_page(f"{url}/report", author.token, form={"x": "y"}, expect=400).text
    assert "Nothing matches" in request_page("/search?q=%00%ff%22&agent=&owner=&page=999").text


def test_comparison_warns_when_the_scan_could_not_read_all_code(publish, request_page):
    publish("opaque", version="1.0.0")
    publish("opaque", "Edited.", version="1.1.0")
    url = publish("opaque", version="1.2.0", files={"tool": b"\x7fELF\x02\x01\x01" + bytes(200)})

    assert "could not read all code" not in request_page(f"{url}/compare?old=1.0.0&new=1.1.0").text
    assert "could not read all code" in request_page(f"{url}/compare?old=1.1.0&new=1.2.0").text
