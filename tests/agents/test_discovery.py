import pytest

from hub_client.agents.definitions import AGENTS
from hub_client.agents.discovery import SkillDiscovery
from hub_client.agents.listing import build_prompt_listing
from hub_client.agents.paths import get_install_root
from hub_core.skill.compatibility import AGENT_NAMES
from tests.support.agent_forms import (
    DISABLING_SETTINGS,
    FORMS,
    GATES,
    LAYOUTS,
    write_all_forms,
    write_disabled_skill,
    write_form,
)
from tests.support.skills import write_skill


def list_load_problems(active_machine, agent):
    found = SkillDiscovery(active_machine.project).list_skills(AGENTS[agent])
    return {
        (s.search_path.scope, "/".join(s.directory.parts)): [o.kind for o in s.load_problems]
        for s in found
    }


def get_user_root(agent):
    return get_install_root(AGENTS[agent], None)


@pytest.mark.parametrize("agent", AGENT_NAMES)
def test_each_agent_skips_the_forms_and_layouts_that_it_refuses(active_machine, agent):
    write_all_forms(get_user_root(agent), active_machine.root / "elsewhere")
    refusers = {name: agents for name, (_, agents) in (FORMS | GATES).items()} | LAYOUTS

    refused = {
        path for (_, path), kinds in list_load_problems(active_machine, agent).items() if kinds
    }

    assert refused == {path for path, agents in refusers.items() if agent in agents.split()}


@pytest.mark.parametrize(
    ("agent", "project_root", "in_project", "in_user"),
    [
        ("claude-code", ".claude/skills", ["shadowed"], []),
        ("gemini", ".agents/skills", [], ["shadowed"]),
        ("codex", ".agents/skills", [], []),
    ],
)
def test_name_conflict_follows_the_agents_precedence(
    active_machine, agent, project_root, in_project, in_user
):
    write_form(active_machine.project / project_root / "notes")
    write_form(get_user_root(agent) / "notes")

    assert list_load_problems(active_machine, agent) == {
        ("project", "notes"): in_project,
        ("user", "notes"): in_user,
    }


def test_hermes_loads_neither_of_two_skills_with_one_name(active_machine):
    write_form(get_user_root("hermes") / "notes")
    write_form(get_user_root("hermes") / "work/notes")

    assert list(list_load_problems(active_machine, "hermes").values()) == [
        ["shadowed"],
        ["shadowed"],
    ]


@pytest.mark.parametrize("agent", DISABLING_SETTINGS)
def test_disabling_setting_is_detected(active_machine, agent):
    write_disabled_skill(agent, get_user_root(agent), active_machine.home)

    assert list_load_problems(active_machine, agent) == {
        ("user", "notes"): ["off"],
        ("user", "other"): [],
    }


def test_openclaw_takes_a_key_from_its_own_settings_under_the_skills_chosen_key(active_machine):
    gate = '{"openclaw": {"skillKey": "k", "primaryEnv": "KEY", "requires": {"env": ["KEY"]}}}'
    write_skill(get_user_root("openclaw") / "notes", metadata=gate)
    assert list_load_problems(active_machine, "openclaw") == {("user", "notes"): ["requirement"]}

    entries = '{"notes": {"enabled": false}, "k": {"apiKey": "x"}}'
    (active_machine.home / ".openclaw/openclaw.json").write_text(
        f'{{"skills": {{"entries": {entries}}}}}'
    )

    assert list_load_problems(active_machine, "openclaw") == {("user", "notes"): []}


def test_openclaw_follows_no_link_out_of_its_workspace(active_machine):
    root = active_machine.home / ".openclaw/workspace/skills"
    root.mkdir(parents=True)
    (root / "notes").symlink_to(write_form(active_machine.root / "notes"))

    assert list_load_problems(active_machine, "openclaw") == {("project", "notes"): ["layout"]}


def test_link_loops_and_dangling_links_end_the_walk(active_machine):
    directory = write_form(get_user_root("hermes") / "notes")
    (directory / "up").symlink_to("..")
    (directory / "self").symlink_to("self")
    (directory / "gone").symlink_to("nowhere")

    assert list_load_problems(active_machine, "hermes") == {("user", "notes"): []}


@pytest.mark.parametrize(
    ("agent", "count", "window", "fates"),
    [
        ("openclaw", 10, 1_000_000, {"whole"}),
        ("openclaw", 60, 1_000_000, {"shortened"}),
        ("openclaw", 200, 1_000_000, {"name only", "dropped"}),
        ("claude-code", 20, 1_000_000, {"whole"}),
        ("claude-code", 20, 200_000, {"whole", "name only"}),
        ("hermes", 3, 1_000_000, {"shortened"}),
        ("codex", 3, 1_000_000, {"name only"}),
        ("copilot", 60, 1_000_000, {"whole", "name only"}),
    ],
)
def test_listing_is_truncated_to_each_agents_limit(active_machine, agent, count, window, fates):
    for number in range(count):
        write_skill(
            get_user_root(agent) / f"a-skill-with-number-{number}", description="word " * 80
        )
    discovery = SkillDiscovery(active_machine.project)

    listing = build_prompt_listing(
        discovery.list_skills(AGENTS[agent]), discovery.get_settings(AGENTS[agent]), window
    )

    assert {entry.status for entry in listing.entries} == fates
    assert sum(len(entry.text) for entry in listing.entries) <= (listing.limit or 1000)
