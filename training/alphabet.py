"""The tokenizer's tables, which give each character's kind and its folded form."""

import re
import unicodedata

import numpy as np

from hub_core.scan.classifier.tokenizer import TEXT_SEPARATOR, Alphabet, CharacterKind

IDEOGRAPH = "[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]"  # kana and Hangul too

_CHARACTER_COUNT = 0x10000  # later characters are treated as the last of these, which is ignored
_PATTERNS = {
    CharacterKind.LETTER: re.compile("[a-zß-öø-ɏа-ӿ]"),
    CharacterKind.DIGIT: re.compile("0"),
    CharacterKind.IDEOGRAPH: re.compile(IDEOGRAPH),
    CharacterKind.SYMBOL: re.compile(rf"[^\W_]|[-.,:;?!\"'|=(/~$@{{<。“「❌✅{TEXT_SEPARATOR}]"),
}


def build_alphabet() -> Alphabet:
    folded = [_fold_character(chr(code)) for code in range(_CHARACTER_COUNT)]
    kinds = [
        next((kind for kind, pattern in _PATTERNS.items() if pattern.match(character)), 0)
        for character in folded
    ]
    return Alphabet(np.array([*map(ord, folded)], np.uint16), np.array(kinds, np.uint8))


def _fold_character(character: str) -> str:
    folded = unicodedata.normalize("NFKC", character.replace("’", "'")).lower()[0]
    return "0" if folded.isdigit() else folded if ord(folded) < _CHARACTER_COUNT else " "
