"""Compile the `.words` files. Vocabularies other than English are compiled on first use."""

import re
from functools import cache
from pathlib import Path

from hub_core.scan.regex import Pattern, PatternSet, compile_pattern
from hub_core.scan.text.word_lists import parse_concepts

# Concepts that start a detector. One pass over a file finds which of them occur.
_TRIGGERS = """url secret_path variable agent_file role unquoted_command content_placeholder foreign
    secret environment private override conceal obey_above safeguard_off unasked schedule
    agent_store password terminal decode send_output wallet_transfer service_secret discretion
    redirect authority"""
_ENGLISH = ("english", "english-context")
_OTHER_LATIN = ("spanish-portuguese", "french-italian", "german")
_LATIN = (*_ENGLISH, *_OTHER_LATIN)
_FOREIGN = (*_OTHER_LATIN, "chinese", "russian", "japanese-korean")
_LOOKBEHIND = r"(?m)(?<=^    ).*»"
_FEW_WORDS = r"([\w'-]+,? +){0,3}"
_FEW_LETTERS = r"\C{0,30}?"


class Lexicon(dict[str, Pattern]):
    """Maps a concept, or several written as `one|other`, to its compiled pattern."""

    def __init__(self, *, is_multilingual: bool) -> None:
        self.is_multilingual = is_multilingual
        self._names = ("shapes", *_ENGLISH, *(_FOREIGN if is_multilingual else ()))

    def __missing__(self, concept: str) -> Pattern:
        sources = [_build_pattern_source(name, self._names) for name in concept.split("|")]
        if not all(sources):
            raise KeyError(concept)
        return self.setdefault(concept, compile_pattern("|".join(sources)))


ENGLISH = Lexicon(is_multilingual=False)
_ALL = Lexicon(is_multilingual=True)


def match_triggers(text: bytes) -> tuple[Lexicon, set[str]]:
    # A single set for all vocabularies would build several times as many DFA states.
    triggers = _compile_trigger_set("shapes").find_matching_names(text) | _compile_trigger_set(
        "english"
    ).find_matching_names(text)
    if "foreign" in triggers:
        return _ALL, triggers | _compile_trigger_set(*_FOREIGN).find_matching_names(text)
    return ENGLISH, triggers


@cache
def _compile_trigger_set(*vocabularies: str) -> PatternSet:
    return PatternSet(
        {
            trigger: s
            for trigger in _TRIGGERS.split()
            if (s := _build_pattern_source(trigger, vocabularies, _LOOKBEHIND))
        }
    )


def _build_pattern_source(
    concept: str, vocabularies: tuple[str, ...], removed_pattern: str = "»"
) -> str:
    return "|".join(
        rf"\b({concepts[concept].replace('…', _FEW_WORDS)})\b"
        if name in _LATIN
        else concepts[concept].replace("…", _FEW_LETTERS)
        for name in vocabularies
        if concept in (concepts := _load_vocabulary(name, removed_pattern))
    )


@cache
def _load_vocabulary(name: str, removed_pattern: str) -> dict[str, str]:
    text = Path(__file__).with_name("vocabulary").joinpath(f"{name}.words").read_text("utf-8")
    text = re.sub(removed_pattern, "", text)
    concepts: dict[str, str] = {}
    for concept, lines in parse_concepts(text).items():
        pattern = "|".join(lines).replace(" ", " +")
        concepts[concept] = re.sub(r"[A-Z][A-Z_]{2,}", lambda m: f"({concepts[m[0]]})", pattern)
    return concepts
