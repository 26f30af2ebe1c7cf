import click

from hub_client.agents.definitions import Agent
from hub_client.agents.discovery import AgentSkill
from hub_client.agents.listing import DEFAULT_WINDOW
from hub_client.agents.prompt import render_available_skills
from hub_client.cli import terminal
from hub_client.cli.agent_options import agents_option
from hub_client.cli.options import global_option, json_option
from hub_client.cli.output import context
from hub_client.matching import find_overlaps, rank_descriptions
from hub_client.runtime.scopes import ActiveScopes
from hub_client.runtime.token_cost import CostEstimator
from hub_core.skill.paths import SKILL_FILE

_ESTIMATE_NOTE = "This compares words, so it only estimates a model's choice."
_MAX_MATCHES = 10

# A skill's description, and the path of its SKILL.md, by name.
_SkillSummaries = dict[str, tuple[str, str]]


@click.command()
@agents_option("Defaults to the agents that are installed.")
@click.option("--for", "request", metavar="REQUEST", help="Rank the skills for this request.")
@click.option(
    "--prompt", is_flag=True, help="Print an <available_skills> block for your own agent."
)
@click.option(
    "--window",
    type=click.IntRange(min=1000),
    default=DEFAULT_WINDOW,
    metavar="TOKENS",
    help=f"The model's context window, which sets some limits (default: {DEFAULT_WINDOW:,}).",
)
@click.option("--all", "show_all", is_flag=True, help="List every skill, not just the costliest.")
@global_option
@json_option
def handle_context(
    agents: tuple[str, ...],
    request: str | None,
    prompt: bool,
    window: int,
    show_all: bool,
    user_scope: bool,
    as_json: bool,
) -> None:
    """Show what skills cost in each agent's context: at start, on use and on demand."""
    scopes = ActiveScopes(user_scope)
    if prompt:
        summaries = (
            _summarize_skills(scopes.discover_by_agent(agents))
            if agents
            else _summarize_usable(scopes)
        )
        _print_prompt(summaries, request, as_json=as_json)
        return
    skills_by_agent = scopes.discover_by_agent(agents)
    summaries = (
        _summarize_skills(skills_by_agent)
        if agents or any(skills_by_agent.values())
        else _summarize_usable(scopes)
    )
    descriptions = {name: description for name, (description, _) in summaries.items()}
    if request is not None:
        _print_ranking(request, descriptions, as_json=as_json)
        return
    estimator = CostEstimator(scopes.discovery, window)
    costs = [estimator.estimate(agent, skills) for agent, skills in skills_by_agent.items()]
    if as_json:
        terminal.print_json(context.serialize_costs(costs, find_overlaps(descriptions)))
    else:
        context.print_costs(costs, find_overlaps(descriptions), show_all=show_all)


def _summarize_skills(skills_by_agent: dict[Agent, list[AgentSkill]]) -> _SkillSummaries:
    skills = [
        skill for group in skills_by_agent.values() for skill in group if not skill.load_problems
    ]
    # Deduplicate by directory: agents may use different names for the same skill.
    distinct = {(s.directory.parts[-1], s.document.name): s for s in reversed(skills)}.values()
    return dict(sorted((s.name, (s.document.description, s.directory.file)) for s in distinct))


def _summarize_usable(scopes: ActiveScopes) -> _SkillSummaries:
    if not scopes.installed:
        return {}
    from hub_client.runtime.usable_skills import list_usable_skills  # loads the scanner

    skills, exclusion_reasons = list_usable_skills(scopes)
    for reason in exclusion_reasons:
        terminal.print_warning(f"excluded: {reason}")
    return {s.name: (s.skill.document.description, str(s.directory / SKILL_FILE)) for s in skills}


def _print_prompt(summaries: _SkillSummaries, request: str | None, *, as_json: bool) -> None:
    names = list(summaries)
    if request is not None:
        matches = rank_descriptions(request, {name: summaries[name][0] for name in names})
        names = [match.name for match in matches[:_MAX_MATCHES]]
    if not summaries:
        terminal.print_hint(
            "no skill is enabled; `--agent A` lists what that agent loads, unverified"
        )
    block = render_available_skills((name, *summaries[name]) for name in names)
    if as_json:
        terminal.print_json({"prompt": block, "skills": names})
    else:
        terminal.print_text(block)


def _print_ranking(request: str, descriptions: dict[str, str], *, as_json: bool) -> None:
    matches = rank_descriptions(request, descriptions)
    if as_json:
        ranked = [match._asdict() for match in matches]
        terminal.print_json({"request": request, "matches": ranked, "note": _ESTIMATE_NOTE})
        return
    rows = [
        (
            match.name,
            f"{match.score:.1f}",
            "likely" if match.likely else "weak",
            ", ".join(match.words),
        )
        for match in matches[:_MAX_MATCHES]
    ]
    if rows:
        terminal.print_table(["skill", "score", "fit", "shared words"], rows)
    terminal.print_stderr(_ESTIMATE_NOTE if rows else f"No skill matches. {_ESTIMATE_NOTE}")
