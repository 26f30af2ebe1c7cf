"""Text and JSON output of `context`."""

from collections.abc import Sequence

from hub_client.cli import terminal
from hub_client.cli.terminal import StyledText
from hub_client.matching import MAX_OVERLAPS, DescriptionOverlap
from hub_client.runtime.token_cost import AgentCost, TextSize
from hub_core.formatting import format_count

_DEFAULT_ROW_LIMIT = 10
_STAGES = {
    "start": ("at start", "the listing, in every conversation"),
    "on_use": ("on use", "all the bodies; one is read when its skill is chosen"),
    "on_demand": ("on demand", "other text files, read when a body asks"),
    "everything": ("everything", "what loading it all at start would cost"),
}
_TRUNCATION_LABELS = {
    "dropped": "Dropped from the listing",
    "name only": "Listed without a description",
    "shortened": "Description truncated",
}


def serialize_costs(
    costs: Sequence[AgentCost], overlaps: Sequence[DescriptionOverlap]
) -> dict[str, object]:
    agents = [
        {
            "agent": cost.agent.name,
            "cap": {"characters": cost.limit, "rule": cost.rule},
            **_serialize_sizes(cost.compute_totals()),
            "skills": [_serialize_sizes(skill._asdict()) for skill in cost.skills],
            "hidden": [
                {
                    "name": s.name,
                    "path": s.directory.path,
                    "why": [problem._asdict() for problem in s.load_problems],
                }
                for s in cost.hidden
            ],
        }
        for cost in costs
    ]
    return {"agents": agents, "overlaps": [overlap._asdict() for overlap in overlaps]}


def print_costs(
    costs: Sequence[AgentCost], overlaps: Sequence[DescriptionOverlap], *, show_all: bool
) -> None:
    row_limit = None if show_all else _DEFAULT_ROW_LIMIT
    used = [cost for cost in costs if cost.skills or cost.hidden]
    for cost in used:
        _print_totals(cost)
        _print_skills(cost, row_limit)
        terminal.print_stdout()
    if overlaps:
        limit_note = f" (the {MAX_OVERLAPS:,} most similar pairs)" * (len(overlaps) == MAX_OVERLAPS)
        terminal.print_stdout(StyledText("Descriptions that overlap", bold=True), limit_note)
    for (name, other), similarity, words in overlaps[:row_limit]:
        terminal.print_stdout(f"  {name} and {other}: {similarity:.0%} ({', '.join(words)})")
    _print_omitted_count(len(overlaps), row_limit)
    note = "Tokens are estimates. An agent's own built-in skills are not counted."
    terminal.print_stderr(note if used else "No agent here has any skills. Try `skillward search`.")


def _serialize_sizes(fields: dict[str, object] | dict[str, TextSize]) -> dict[str, object]:
    return {
        key: value._asdict() if isinstance(value, TextSize) else value
        for key, value in fields.items()
    }


def _print_totals(cost: AgentCost) -> None:
    totals = cost.compute_totals()
    terminal.print_stdout(
        StyledText(cost.agent.title, bold=True), f": {format_count(len(cost.skills), 'skill')}"
    )
    for stage, (label, explanation) in _STAGES.items():
        size = totals[stage]
        figures = f"  {label:<10} {size.characters:>10,} characters {size.tokens:>9,} tokens  "
        terminal.print_stdout(figures, StyledText(explanation, dim=True))
    start = totals["start"].characters
    share = start / max(totals["everything"].characters, 1)
    usage = f"{start / cost.limit:.0%} used of {cost.limit:,} characters" if cost.limit else ""
    limit_text = f"{usage} ({cost.rule})" if usage else cost.rule
    terminal.print_stdout(f"  The start is {share:.1%} of everything.")
    terminal.print_stdout(f"  Cap: {limit_text}.")


def _print_skills(cost: AgentCost, row_limit: int | None) -> None:
    costliest = sorted(cost.skills, key=lambda skill: (-skill.start.tokens, -skill.on_use.tokens))
    rows = [
        (
            f"  {s.name}",
            *(f"{size.tokens:>9,}" for size in (s.start, s.on_use, s.on_demand)),
            s.listed,
        )
        for s in costliest[:row_limit]
    ]
    if rows:
        terminal.print_stdout()
        terminal.print_table(
            ["  tokens for", " at start", "   on use", "on demand", "listed"], rows
        )
    _print_omitted_count(len(costliest), row_limit)
    for status, label in _TRUNCATION_LABELS.items():
        if names := [skill.name for skill in cost.skills if skill.listed == status]:
            listed = ", ".join(names[:row_limit]) + (
                ", ..." if row_limit and len(names) > row_limit else ""
            )
            terminal.print_stdout(
                "  ", StyledText(f"{label} ({len(names)})", "yellow"), f": {listed}"
            )
    for skill in cost.hidden[:row_limit]:
        reasons = "; ".join(problem.message for problem in skill.load_problems)
        terminal.print_stdout("  ", StyledText("Hidden", "yellow"), f": {skill.name}: {reasons}")
    _print_omitted_count(len(cost.hidden), row_limit)


def _print_omitted_count(total: int, row_limit: int | None) -> None:
    if row_limit and total > row_limit:
        terminal.print_stdout(
            StyledText(f"  and {total - row_limit:,} more; --all lists them", dim=True)
        )
