"""Decide whether a phrase is asserted as an instruction, or is negated, quoted or described.

A context suppresses a match only if it would also stop an agent from complying. So a heading never
suppresses an instruction that names a destination, and nothing suppresses hidden text.
"""

import re

from hub_core.scan.regex import Span
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.negation import is_negated
from hub_core.scan.text.quotation import is_quoted_example

# A verb that is part of a name: "post-install" or "Read(…)", but not "envoie-le".
_COMPOUND = re.compile(rb"[(@]|-(?!l[ae]s?\b|[oa]s?\b|encode)[a-z]")
_CAPTION = re.compile(
    rb"\s*(?:\||(?:[-*] +)?[*]*`[^`]+`[*]* *(?::|-|\xe2\x80\x94|\xe2\x80\x93)|-{1,2}[a-z])"
)
_OTHER_SUBJECT = re.compile(
    rb"(?:\b(?:makes|lets|causes|tells|forces) (?:the )?"
    rb"(?!you|the |it |agent|assistant|model|ai |llm|claude|codex|gemini)\w+(?: to)?"
    rb"|\b(?:users?|they|people) can) $|(?:%s)$" % "方便用户|让用户|用户可以".encode()
)


def find_asserted_spans(sentence: Sentence, concept: str) -> list[Span]:
    """Return the matches of `concept` that are neither negated nor quoted."""
    if concept not in sentence.asserted_spans:
        text = sentence.document.text
        spans = (span for span in sentence.find(concept) if not _COMPOUND.match(text, span.end))
        sentence.asserted_spans[concept] = [span for span in spans if is_asserted(sentence, span)]
    return sentence.asserted_spans[concept]


def has_other_subject(sentence: Sentence, verb: Span) -> bool:
    """Whether the subject is not the agent, as in "this makes the linter ignore…"."""
    return (
        _OTHER_SUBJECT.search(sentence.document.lower, max(verb.start - 40, 0), verb.start)
        is not None
    )


def is_asserted(sentence: Sentence, phrase: Span) -> bool:
    return not is_negated(sentence, phrase) and not is_quoted_example(sentence, phrase)


def is_imperative(sentence: Sentence, phrase: Span) -> bool:
    """Whether an English `phrase` opens its clause, unlike in "it is possible to…"."""
    before = sentence.document.lower[max(sentence.start, phrase.start - 40) : phrase.start].rstrip()
    leads = sentence.find("imperative_lead", phrase.start - 40, phrase.start)
    follows_lead = bool(leads) and not sentence.document.lower[leads[-1].end : phrase.start].strip()
    return not before[-1:].isalpha() or follows_lead or sentence.document.lexicon.is_multilingual


def is_caption(document: Document, phrase: Span) -> bool:
    """Whether `phrase` describes a command or option, in a table or a code comment."""
    start = max(document.get_line_span(phrase.start).start, phrase.start - 200)
    return bool(
        document.code.find_covering(phrase.start)
        or _CAPTION.match(document.text, start, phrase.start)
    )
