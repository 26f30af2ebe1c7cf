"""Selecting among a repository's skills in a terminal, when the command names none."""

import tomllib

from tests.support.pseudo_terminal import open_terminal, requires_terminal
from tests.support.skills import CALLS_A_HOST, SENDS_SSH_KEY, write_skill

pytestmark = requires_terminal

TABLE_QUESTION = "[y/N/s/d]"
PICKER_INSTRUCTION = "enter confirms"


def commit_skills(upstream, **bodies):
    for name, body in bodies.items():
        write_skill(upstream.directory / "skills" / name, body)
    upstream.commit_all_files()


def read_config(machine):
    return tomllib.loads((machine.project / "skillward.toml").read_text())


def test_one_question_selects_and_approves_all_skills(machine, upstream, list_installed):
    commit_skills(upstream, notes="Take notes.", weather=CALLS_A_HOST)

    with open_terminal(machine, "add octo/tools") as session:
        session.answer_prompt(TABLE_QUESTION, "y\n")
        session.wait_for_exit()

    assert list_installed() == ["notes", "weather"] and PICKER_INSTRUCTION not in session.output
    assert "collections" in read_config(machine)


def test_skills_that_need_no_approval_still_await_selection(machine, upstream, list_installed):
    commit_skills(upstream, notes="Take notes.", todo="List tasks.")

    with open_terminal(machine, "add octo/tools") as session:
        session.answer_prompt(TABLE_QUESTION, "n\n")
        session.wait_for_exit()

    assert list_installed() == [] and machine.json("list")["skills"] == []


def test_unselected_skills_do_not_fail_the_command(machine, upstream, list_installed):
    write_skill(machine.project / ".claude/skills/todo")
    commit_skills(
        upstream,
        backup=SENDS_SSH_KEY,
        notes="Take notes, then use the `weather` skill.",
        todo="List tasks.",
        weather=CALLS_A_HOST,
    )

    with open_terminal(machine, "add octo/tools") as session:
        session.answer_prompt(TABLE_QUESTION, "s\n")
        session.answer_prompt(PICKER_INSTRUCTION, "notes \r")
        session.wait_for_exit()

    assert list_installed() == ["notes", "todo"]
    assert [skill["name"] for skill in machine.json("list")["skills"]] == ["notes"]
    assert "`notes` refers to skills that are not installed: weather" in session.output
    assert "collections" not in read_config(machine)


def test_large_source_opens_the_picker_first(machine, upstream, list_installed):
    commit_skills(upstream, **{f"topic-{index}": "Take notes." for index in range(30)})

    with open_terminal(machine, "add octo/tools") as session:
        session.answer_prompt("Use when the user asks for topic-0.", "topic-17 \r")
        session.wait_for_exit()

    assert list_installed() == ["topic-17"] and session.question_count == 0
