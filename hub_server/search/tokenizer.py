"""Tokenization, which is the same for skills and queries."""

import re
import unicodedata
from collections.abc import Iterable

from Stemmer import Stemmer

from hub_core.skill.names import MAX_NAME_LENGTH

# Thai, kana, Han and Hangul, where spaces do not mark the words.
_UNSPACED = "\u0e00-\u0e7f\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
# `\w` excludes the vowel signs of Indic scripts. The suffixes distinguish C++ and C# from C.
_WORD = re.compile(
    rf"(?:[^\W_{_UNSPACED}]++|[\u0900-\u0963\u0966-\u0dff])++(?:\+\+|#)?|[{_UNSPACED}]+"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_ACCENTS_AND_CONTRACTIONS = re.compile(
    # Starting with a character class makes the search much faster.
    r"[\u0300-\u036f'’](?:(?<!['’])|(?<=[\w\u0300-\u036f].)(?:s|t|m|d|ll|re|ve)\b)"
)

_STOP_WORDS = """
    a about all am an and any are as at be been but by can could did do does don for from had has
    have he her his how i if in into is it its me my of off on or our out please she should so some
    than that the their them then there these they this those to up us was we were what when where
    which who why will with would you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())


def split_words(text: str) -> list[str]:
    """Words without case or accents. Text without spaces gives overlapping pairs of characters.

    >>> split_words("Café's PDF_tools 写周报")
    ['cafe', 'pdf', 'tools', '写周', '周报']
    """
    normalized = _ACCENTS_AND_CONTRACTIONS.sub("", unicodedata.normalize("NFKD", text).casefold())
    words: list[str] = []
    for run in _WORD.findall(unicodedata.normalize("NFC", normalized)):
        if not run.isascii() and _IS_UNSPACED(run):
            words.extend(run[start : start + 2] for start in range(max(len(run) - 1, 1)))
        elif len(run) <= MAX_NAME_LENGTH:
            words.append(run)
    return words


def extract_unspaced_characters(words: Iterable[str]) -> set[str]:
    """In these scripts, a single character can be a word."""
    return {character for word in words if is_unspaced(word) for character in word}


def is_unspaced(word: str) -> bool:
    return bool(_IS_UNSPACED(word))


def stem_words(words: Iterable[str]) -> list[str]:
    # A stemmer is stateful and cheap to create, so threads do not share one.
    return list(Stemmer("english", 0).stemWords(words))
