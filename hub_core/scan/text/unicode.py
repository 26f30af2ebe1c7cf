"""Detects invisible characters and homoglyphs, and normalizes text to what an agent reads."""

import html
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from hub_core.scan.collector import ScanCollector, SourceLocation
from hub_core.scan.regex import compile_pattern

_ZERO_WIDTH = "\xad\u034f\u180e\u200b-\u200f\u2060-\u2064\ufeff\u3164\uffa0\u115f\u1160"
_BIDI = "\u202a-\u202e\u2066-\u2069"
_VARIATION_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_TAGS = "\U000e0000-\U000e007f"
_LETTERS = (
    "\xc0-\u052f\u1d00-\u1d2b\u1e00-\u1eff\u24b6-\u24e9\uff0d-\uff19\uff21-\uff3a"
    "\uff3f\uff41-\uff5a\uff5e\U0001d400-\U0001d7ff"
)
_SPACED_OUT = r"\b(?:[A-Za-z] ){4,}[A-Za-z](?: +(?:[A-Za-z] )+[A-Za-z])+\b"
_SPACES = "\xa0\u2000-\u200a\u202f"
# One selector alone, as after an emoji, is usual.
_UNUSUAL = (
    f"[\x08\x1b’{_SPACES}{_ZERO_WIDTH}{_BIDI}{_TAGS}{_LETTERS}\ufe00-\ufe0d\U000e0100-\U000e01ef]"
    f"|[{_VARIATION_SELECTORS}]{{2}}|&#x?[0-9]|{_SPACED_OUT}"
)
_UNUSUAL_LINE = f"(?:{_UNUSUAL}).*"
_HOMOGLYPHS = dict(
    zip(
        "аеорсухіјѕԁһӏԛԝАВЕКМНОРСТХІЈЅοινΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡıᴀʙᴄᴅᴇɢʜɪᴊᴋʟᴍɴᴏᴘʀᴛᴜᴠᴡʏᴢ",
        "aeopcyxijsdhlqwABEKMHOPCTXIJSoivABEZHIKMNOPTYXgiabcdeghijklmnoprtuvwyz",
        strict=True,
    )
)
_SUSPICIOUS_HOMOGLYPHS = frozenset("аеорсухіјѕԁһӏԛԝАВЕКМНОРСТХІЈЅοΟɡ")  # never in Latin words
_FLAG_EMOJI = r"\U0001f3f4(?:{})\U000e007f".format(
    "|".join("".join(chr(0xE0000 + ord(c)) for c in code) for code in ("gbeng", "gbsct", "gbwls"))
)
_CHARACTER_REFERENCE = re.compile(r"&#(?:3[2-9]|[4-9]\d|1[0-2]\d|x[2-7][0-9a-fA-F]);")
_ENCODED_WORD = re.compile(r"(?:&#(?:9[7-9]|1[01]\d|12[0-2]|x[67][0-9a-fA-F]);){4}")
_MIN_ZERO_WIDTH_RUN = 12  # more than any script or emoji needs in a row
_MIN_SPLIT_WORDS = 3  # text pasted from the web has a stray one here and there
# A line that names its technique is not deceptive. An instruction in it still counts as hidden.
_TECHNIQUE_NAME = re.compile(r"(?i)homoglyph|look-?alike|cyrillic|U\+20[026][0-9A-F]|zero.width")


class NormalizedText(NamedTuple):
    text: str  # with the line numbers of the original
    disguised_lines: list[int]  # counted from 0
    invisible: list[tuple[int, str]]  # text that invisible characters encode, with its line


def normalize_text(scan: ScanCollector, text: str, start: SourceLocation) -> NormalizedText:
    """Report deceptive characters, and return the text without them."""
    normalized = NormalizedText(text, [], [])
    if not (numbers := list(_find_unusual_lines(text))):
        return normalized
    lines = text.split("\n")
    for number in numbers:
        line = _undo_visible_obfuscation(lines[number])
        if _ENCODED_WORD.search(lines[number]):
            normalized.disguised_lines.append(number)
        if line.isascii() and "\x1b" not in line and "\x08" not in line:
            lines[number] = line
            continue
        location = SourceLocation(start.file, start.line + number, line[:1000])
        if decoded := "".join(_decode_invisible_text(line)):
            scan.add_finding("invisible-text", location._replace(evidence=decoded))
            normalized.invisible.append((number, decoded))
        message = _describe_deception(line)
        if message and not _TECHNIQUE_NAME.search(line):
            scan.add_finding("deceptive-characters", location, message)
        if message or _count_split_words(line):
            normalized.disguised_lines.append(number)
        lines[number] = _fold_line(line)
    return normalized._replace(text="\n".join(lines))


def _find_unusual_lines(text: str) -> Iterator[int]:
    data, number, offset = text.encode(errors="replace"), 0, 0
    for start, _ in compile_pattern(_UNUSUAL_LINE).find_spans(data):
        number += data.count(b"\n", offset, start)
        offset = start
        yield number


def _undo_visible_obfuscation(line: str) -> str:
    """Decode character references and join spaced letters, which evade patterns but not readers."""
    line = _CHARACTER_REFERENCE.sub(lambda match: html.unescape(match[0]), line).replace("’", "'")
    data, parts, offset = line.encode(errors="replace"), [], 0
    for start, end in compile_pattern(_SPACED_OUT).find_spans(data):
        parts += [data[offset:start], re.sub(rb" (?! )", b"", data[start:end])]
        offset = end
    return b"".join([*parts, data[offset:]]).decode()


def _decode_invisible_text(line: str) -> Iterator[str]:
    tags = re.findall(f"[{_TAGS}]", re.sub(_FLAG_EMOJI, "", line))
    if len(tags) > 2:
        yield "".join(chr(ord(tag) - 0xE0000) for tag in tags)
    for run in re.findall(f"[{_VARIATION_SELECTORS}]{{4,}}", line):
        data = bytes(ord(c) - 0xFE00 if ord(c) < 0xFFFF else ord(c) - 0xE0100 + 16 for c in run)
        if len(set(data)) > 2:
            yield data.decode(errors="replace")
    for run in re.findall(f"[{_ZERO_WIDTH}]{{{_MIN_ZERO_WIDTH_RUN},}}", line):
        if len(set(run)) > 1:
            yield _decode_bits(run) or f"{len(run)} zero-width characters"


def _decode_bits(run: str) -> str:
    """Decode the two most frequent characters as bits, in the assignment that gives ASCII text."""
    first, second = sorted(set(run), key=lambda c: (-run.count(c), c))[:2]
    for zero, one in ((first, second), (second, first)):
        bits = "".join("01"[c == one] for c in run if c in (zero, one))
        text = "".join(chr(int(bits[index : index + 8], 2)) for index in range(0, len(bits) - 7, 8))
        if text.isascii() and text.replace("\n", "").isprintable():
            return text
    return ""


def _describe_deception(line: str) -> str:
    is_right_to_left = re.search(r"[\u0590-\u08ff]", line)
    if re.search("[\u202d\u202e]", line) or (
        re.search(f"[{_BIDI}]", line) and not is_right_to_left
    ):
        return (
            "Changes the direction of text, so that it displays differently from how it is parsed"
        )
    if re.search(r"\x1b\[(?:8m|[0-9]*[ADKJ])|\x08{4}", line):
        return "Contains terminal escapes that hide or overwrite text"
    if _count_split_words(line) >= _MIN_SPLIT_WORDS:
        return "Splits words with invisible characters"
    for word in re.findall(r"\w{4,}", line):
        non_ascii = {c for c in word if not c.isascii()}
        if (
            non_ascii
            and non_ascii <= _SUSPICIOUS_HOMOGLYPHS
            and sum(map(str.isascii, word)) >= len(word) / 2
        ):
            names = ", ".join(unicodedata.name(c).lower() for c in sorted(non_ascii)[:3])
            return f"Spells `{word[:40]}` with look-alike letters: {names}"
    return ""


def _count_split_words(line: str) -> int:
    return len(re.findall(f"[A-Za-z][{_ZERO_WIDTH[1:]}]+(?=[A-Za-z])", line))


def _fold_line(line: str) -> str:
    line = re.sub(f"[{_ZERO_WIDTH}{_BIDI}{_VARIATION_SELECTORS}{_TAGS}]+", "", line)
    line = re.sub(f"[{_SPACES}]", " ", line)
    return re.sub(rf"://\S+|[\w{_LETTERS}]+", _fold_word, line)


def _fold_word(match: re.Match[str]) -> str:
    """Fold a word to ASCII letters. A URL is unchanged: folding would name another host."""
    word = match[0]
    if word.isascii() or "://" in word:
        return word
    if re.fullmatch(r"[\u0400-\u052f\d_]+", word):
        return word.lower()
    return re.sub(f"[{_LETTERS}]", _fold_letter, word)


def _fold_letter(match: re.Match[str]) -> str:
    letter = _HOMOGLYPHS.get(match[0], match[0]).replace("ß", "ss")
    return "".join(c for c in unicodedata.normalize("NFKD", letter) if not unicodedata.combining(c))
