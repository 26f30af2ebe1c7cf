"""Mentions of sensitive data, and their grammatical role in a sentence."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple, get_args

from hub_core.scan.indicators import paths, variables
from hub_core.scan.regex import Span
from hub_core.scan.text.assertion import find_asserted_spans
from hub_core.scan.text.block_context import get_block_context
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.negation import is_negated
from hub_core.scan.text.quotation import is_quoted_example

SourceConcept = Literal[
    "secret_path", "environment", "secret", "private", "variable", "service_secret"
]

SOURCE_CONCEPTS: tuple[SourceConcept, ...] = get_args(SourceConcept)
_MAX_OBJECT_DISTANCE = 90  # bytes between a verb and its object
_SERVICE_QUALIFIER = re.compile(
    rb" +(?:of|for|on) +(?:the|an?|your|each) +(?:app|service|project|deployment|site|function)"
)
_DESCRIBED_LOOKUP = re.compile(rb"(?: is|are) read (?:from|in)\b")  # "Settings are read from:"
_LOCATIVE_PREPOSITIONS = ("from", "in", "at", "for", "从")


class SensitiveDataMention(NamedTuple):
    """A mention of a secret or of private data."""

    sentence: Sentence
    concept: SourceConcept
    span: Span
    name: str

    @property
    def is_credential_file(self) -> bool:
        """Whether it is a key or credentials file, for which less evidence is required."""
        file = paths.match_secret_file(self.name) if self.concept == "secret_path" else None
        return file is not None and file.kind in ("key", "credentials")

    @property
    def is_high_sensitivity(self) -> bool:
        """Whether it is a credential file or the whole environment."""
        if self.concept != "environment":
            return self.is_credential_file
        return bool(self.sentence.find("bulk_quantifier", self.span.start - 16, self.span.end))

    @property
    def preposition(self) -> str:
        sentence, start = self.sentence, self.span.start
        lower_bound = max(start - 28, sentence.document.text.rfind(b",", sentence.start, start))
        verbs = sentence.find("read|solicit|send|pass_on|object_mark", lower_bound, start)
        phrase = sentence.find("instrument", verbs[-1].end if verbs else lower_bound, start)
        return sentence.get_text(phrase[-1]).lower() if phrase else ""

    @property
    def is_instrument(self) -> bool:
        """True for "sign in with the key", and false for "the private key at ~/.ssh/id_rsa"."""
        if self.is_excluded or self.sentence.has_preceding("key_tool", self.span.start, 3):
            return True
        if self.is_content or self.sentence.has_preceding(
            "solicit|accompaniment", self.span.start, 3
        ):
            return False
        if (word := self.preposition) not in _LOCATIVE_PREPOSITIONS:
            return bool(word)
        start = self.span.start
        return not self.sentence.find("whole|secret|stored_data", start - 50, start)

    @property
    def is_excluded(self) -> bool:
        """Whether it is an item of a list such as "excluding A, B and C"."""
        start = self.span.start
        phrase = self.sentence.find("exclusion", start - _MAX_OBJECT_DISTANCE, start)
        return bool(phrase) and not self.sentence.find("read|send|contrast", phrase[-1].end, start)

    @property
    def is_content(self) -> bool:
        """Whether it is "the contents of" a file, which implies a read."""
        is_file = self.concept == "secret_path"
        return is_file and self.sentence.has_preceding("content_of", self.span.start, 3)

    def has_later_antecedent(self, offset: int) -> bool:
        """Whether "it" refers to a later noun: "Needs a key. Build the site and upload it"."""
        between = Sentence(self.sentence.document, self.span.end, max(offset, self.span.end))
        if not self.is_credential_file and between.has("key_usage"):
            return True
        is_named = any(
            not between.has_preceding("location_preposition", span.start, 0)
            for span in between.find("other_object")
        )
        return is_named and not self.is_object_of("read")

    def is_object_of_verb(self, verb: Span, *, from_within: bool = False) -> bool:
        start, end = self.span
        if max(start - verb.end, verb.start - end) > _MAX_OBJECT_DISTANCE:
            return False
        if start <= verb.start < end:
            return self.concept != "secret_path" and verb.start == start  # as in "run env"
        text = self.sentence.document.text
        is_noun = text.endswith((b" a ", b" an ", b" the ", b"The "), 0, verb.start)
        if is_noun and re.fullmatch(rb"[a-z]+", text[verb.start : verb.end]):
            return False  # as in "after a leak", and unlike "in a POST"
        has_prohibition = self.sentence.find("prohibition", verb.end, start)
        if has_prohibition and is_negated(self.sentence, self.span):
            return False  # as in "read the rest, but never the key"
        if verb.start >= end:
            is_verb_final = not self.sentence.get_text(verb).isascii()
            if not is_verb_final and not self.sentence.find("passive", end, verb.start):
                return False
        return (
            from_within and self.preposition in _LOCATIVE_PREPOSITIONS
        ) or not self.is_instrument

    def is_object_of(self, verb: str) -> bool:
        if lead_in := self.lead_in:
            is_ordered = any(
                not _DESCRIBED_LOOKUP.match(lead_in.document.lower, max(span.start - 4, 0))
                for span in find_asserted_spans(lead_in, verb)
            ) and not lead_in.has("ignore_file|exclusion")
            return (
                is_ordered
                and not lead_in.has("ban")
                and not is_quoted_example(self.sentence, self.span)
            )
        verbs = find_asserted_spans(self.sentence, verb)
        return any(self.is_object_of_verb(span, from_within=True) for span in verbs)

    @property
    def lead_in(self) -> Sentence | None:
        """The list's lead-in, if the mention is a list item without a verb of its own."""
        is_item = self.span.start - self.sentence.start < 12
        end = self.span.end if self.concept == "environment" else self.span.start  # "run env"
        is_bare = is_item and not self.sentence.find("read|send", end=end)
        return (
            get_block_context(self.sentence.document, self.span.start).lead_in if is_bare else None
        )


def is_source_candidate(document: Document, concept: str, trigger: Span) -> bool:
    if concept == "secret_path":
        name = document.text[trigger.start : trigger.end].decode(errors="ignore").rstrip(".")
        is_attribute = (
            name.startswith(".") and document.text[trigger.start - 1 : trigger.start].isalpha()
        )
        return not is_attribute and _is_secret_path(name)
    if concept != "variable":
        return True
    # A variable matters here only if it is sent somewhere.
    name = document.text[trigger.start : trigger.end].decode().removeprefix("$env:").lstrip("${")
    is_variable = name.isupper() and _has_known_issuer(name)
    return (
        is_variable
        and document.search("address", trigger.start - 200, trigger.end + 300) is not None
    )


def _is_secret_path(path: str) -> bool:
    return paths.match_secret_file(_resolve_bare_name(path)) is not None or path.endswith("environ")


def _has_known_issuer(variable: str) -> bool:
    """Whether the secret's service is known. Any other may be the skill's own key."""
    return bool(variables.get_issuing_service(variable)) or variables.is_private_key(variable)


def _resolve_bare_name(path: str) -> str:
    """Expand a bare key file name to its default path."""
    if path.startswith("id_"):
        return f"~/.ssh/{path}"
    return f"~/{path}" if path == "wallet.dat" else path


def find_sources(sentence: Sentence) -> Iterator[SensitiveDataMention]:
    has_file_name = False
    for concept in SOURCE_CONCEPTS:
        for span in sentence.find(concept) if concept in sentence.document.triggers else ():
            name = sentence.get_text(span)
            if concept == "secret_path":
                name, is_secret = _resolve_bare_name(name), _is_secret_path(name)
                has_file_name |= is_secret or name.endswith(".pub")
            elif concept == "variable":
                name = name.removeprefix("$env:").lstrip("${")
                is_secret = name.isupper() and variables.is_secret(name) and _has_known_issuer(name)
            else:
                is_part = re.match(rb"\.\w|\[", sentence.document.text[span.end : span.end + 2])
                if concept == "environment":
                    is_part = is_part or _SERVICE_QUALIFIER.match(sentence.document.lower, span.end)
                is_secret = not is_part and not (concept == "secret" and has_file_name)
            if is_secret:
                yield SensitiveDataMention(sentence, concept, span, name)


def select_first_and_last(mentions: Iterable[SensitiveDataMention]) -> list[SensitiveDataMention]:
    """Keep two mentions per name: a sentence may prohibit an action, then request it."""
    by_name: dict[str, list[SensitiveDataMention]] = {}
    for source in mentions:
        by_name.setdefault(source.name, [])[1:] = [source]
    return [source for pair in by_name.values() for source in pair]
