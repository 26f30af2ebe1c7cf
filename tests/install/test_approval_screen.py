import json

import pytest

from tests.support.pseudo_terminal import open_terminal, requires_terminal
from tests.support.skills import CALLS_A_HOST, READS_SSH_KEY, SENDS_SSH_KEY

pytestmark = requires_terminal

TABLE_QUESTION = "[y/N/s/d]"
PICKER_INSTRUCTION = "enter confirms"
CTRL_A, CTRL_C = "\x01", "\x03"


@pytest.fixture
def sources(standalone_user):
    bodies = {"notes": "Take notes.", "weather": CALLS_A_HOST}
    bodies |= {"keys": READS_SSH_KEY, "vault": READS_SSH_KEY.replace("id_rsa", "id_ed25519")}
    return {name: standalone_user.write(name, body) for name, body in bodies.items()}


def approve_all_findings(user, sources):
    for result in user.json("install --yes", *sources.values(), expect=3)["skills"]:
        if result["next"]:
            user.run(result["next"].removeprefix("skillward "))


def test_one_question_for_the_table_and_one_per_skill_with_findings(standalone_user, sources):
    with open_terminal(standalone_user, "install", *sources.values()) as session:
        table = session.answer_prompt(TABLE_QUESTION, "y\n")
        first = session.answer_prompt("enable `keys`?", "y\n")
        second = session.answer_prompt("enable `vault`?", "n\n")
        session.wait_for_exit(3)

    assert all(name in table for name in sources) and "contacts api.weather.example" in table
    assert "cat ~/.ssh/id_rsa" in first.splitlines()[-2]
    assert "cat ~/.ssh/id_ed25519" in second.splitlines()[-2]
    assert session.question_count == 3
    assert standalone_user.enabled == ["keys", "notes", "weather"]
    assert standalone_user.get_states()["vault"] == "held"


@pytest.mark.parametrize("answer", ["n\n", "\n", "maybe\nno\n"])
def test_no_installs_nothing_even_if_a_skill_needs_no_approval(standalone_user, sources, answer):
    with open_terminal(standalone_user, "install", *sources.values()) as session:
        session.answer_prompt(TABLE_QUESTION, answer)
        session.wait_for_exit(3)

    assert (standalone_user.enabled, standalone_user.lock) == ([], {})


def test_deselected_skills_are_skipped_and_get_no_question(standalone_user, sources):
    with open_terminal(standalone_user, "install --json", *sources.values()) as session:
        session.answer_prompt(TABLE_QUESTION, "s\n")
        # The filter matches only the description.
        session.answer_prompt(PICKER_INSTRUCTION, f"{CTRL_A}weather. \r")
        results = json.loads(session.wait_for_exit())["skills"]

    assert standalone_user.get_states() == {"weather": "enabled"}
    assert sorted(r["name"] for r in results if r["action"] == "skipped") == [
        "keys",
        "notes",
        "vault",
    ]
    assert "Use when the user asks for keys." in session.output


def test_details_show_locations_and_return_to_the_question(standalone_user, sources):
    with open_terminal(standalone_user, "install", sources["notes"], sources["weather"]) as session:
        session.answer_prompt(TABLE_QUESTION, "d\n")
        session.answer_prompt(PICKER_INSTRUCTION, "wea\r")
        details = session.answer_prompt(TABLE_QUESTION, "y\n")
        session.wait_for_exit()

    assert "api.weather.example  SKILL.md:" in details
    assert standalone_user.enabled == ["notes", "weather"]


def test_interrupt_in_the_picker_changes_nothing(standalone_user, sources):
    with open_terminal(standalone_user, "install", *sources.values()) as session:
        session.answer_prompt(TABLE_QUESTION, "s\n")
        session.answer_prompt(PICKER_INSTRUCTION, CTRL_C)
        session.wait_for_exit(1)

    assert standalone_user.get_states() == {}


def test_selected_skill_keeps_its_deselected_dependency(user, publisher):
    publisher.publish("weather", body=CALLS_A_HOST)
    references = publisher.publish("trip", needs={"weather": "^1"}), publisher.publish("other")

    with open_terminal(user, "install", *references) as session:
        session.answer_prompt(TABLE_QUESTION, "s\n")
        session.answer_prompt(PICKER_INSTRUCTION, f"{CTRL_A}trip \r")
        session.wait_for_exit()

    assert user.enabled == ["trip", "weather"]


def test_blocked_skill_gets_no_question_and_yes_accepts_no_finding(standalone_user, sources):
    blocked = standalone_user.write("backup", SENDS_SSH_KEY)
    arguments = blocked, sources["weather"], sources["keys"]

    with open_terminal(standalone_user, "install --yes", *arguments) as session:
        screen = session.answer_prompt("enable `keys`?", "\n")
        session.wait_for_exit(3)

    assert "the scan blocks it" in screen and "drop.example/in" in screen
    assert (session.question_count, standalone_user.enabled) == (1, ["weather"])


@pytest.mark.parametrize(
    ("answers", "expected_names"),
    [("y\n", ["keys", "vault"]), ("n\n", []), ("e\nn\ny\n", ["vault"])],
)
def test_restore_confirms_the_locked_findings_together(
    standalone_user, create_unconfigured_user, sources, answers, expected_names
):
    approve_all_findings(standalone_user, sources)
    teammate = create_unconfigured_user().clone_project(standalone_user)
    (standalone_user.project / "src").rename(teammate.project / "src")

    with open_terminal(teammate, "install") as session:
        table = session.answer_prompt(TABLE_QUESTION, "y\n")
        evidence = session.answer_prompt("[y/N/e]", answers)
        session.wait_for_exit(0 if len(expected_names) == 2 else 3)

    assert "notes" in table and "id_rsa" in evidence and "id_ed25519" in evidence
    assert teammate.enabled == sorted(["notes", "weather", *expected_names])
    assert teammate.lock == standalone_user.lock


def test_update_shows_what_is_new_and_keeps_a_deselected_version(standalone_user, sources):
    standalone_user.run("install --yes", sources["notes"], sources["weather"])
    standalone_user.write("notes", CALLS_A_HOST.replace("api.weather", "notes"))
    standalone_user.write("weather", CALLS_A_HOST + CALLS_A_HOST.replace("api.weather", "maps"))

    with open_terminal(standalone_user, "update") as session:
        table = session.answer_prompt(TABLE_QUESTION, "s\n")
        session.answer_prompt(PICKER_INSTRUCTION, " \r")
        session.wait_for_exit()

    assert "now also contacts maps.example" in table and "api.weather.example" not in table
    assert "notes.example" not in standalone_user.read_skill_text("notes")
    assert "maps.example" in standalone_user.read_skill_text("weather")


@pytest.mark.parametrize("columns", [80, 120])
def test_table_lists_every_host_within_the_terminal_width(standalone_user, sources, columns):
    hosts = [f"service-{index}.weather.example" for index in range(30)]
    body = "```sh\n" + "".join(f"curl https://{host}/\n" for host in hosts) + "```"
    source = standalone_user.write("a-skill-whose-name-is-wider-than-its-column", body)

    with open_terminal(
        standalone_user, "install", source, sources["notes"], columns=columns
    ) as session:
        table = session.answer_prompt(TABLE_QUESTION, "")

    assert all(host in table for host in hosts)
    assert max(map(len, table.splitlines())) <= columns


def test_description_cannot_send_escape_sequences(standalone_user, sources):
    source = standalone_user.write("alert", description='"Use it.\\e]0;title\\a\\e[2J"')

    with open_terminal(standalone_user, "install", source, sources["weather"]) as session:
        session.answer_prompt(TABLE_QUESTION, "d\n")
        session.answer_prompt(PICKER_INSTRUCTION, "\r")
        session.answer_prompt(TABLE_QUESTION, "")

    assert "\\x1b]0;title" in session.output and b"\x1b]0;" not in session.raw_output


def test_held_skills_share_one_hint_without_a_terminal(standalone_user, sources):
    source = standalone_user.write("maps", CALLS_A_HOST.replace("api.weather", "maps"))

    held = standalone_user.run("install", source, sources["weather"], expect=3)

    assert held.stderr.count("hint:") == 1 and "contacts maps.example" in held.stderr
    standalone_user.run_hinted_command(held)
    assert standalone_user.enabled == ["maps", "weather"]


def test_result_line_wraps_between_words(standalone_user):
    name = "weekly-meeting-notes-and-agendas"
    standalone_user.run("install", standalone_user.write(name))
    standalone_user.write(name, "Take shorter notes.")

    with open_terminal(standalone_user, "update --yes") as session:
        session.wait_for_exit()

    lines = session.output[session.output.index("Updated") :].splitlines()
    assert len(lines) == 2 and len(lines[0]) <= 80
    assert " ".join(map(str.strip, lines)).endswith("(unsigned, scan: pass) in .claude/skills")
