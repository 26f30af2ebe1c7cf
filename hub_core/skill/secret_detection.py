"""Detects credentials in a skill's files, ignoring placeholders and examples."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import re2

from hub_core.skill.models import SkillFile
from hub_core.text_files import decode_source

# The group of each pattern is the part that has to look random.
_FORMATS = {
    "private key": r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?:\s|\\[rn]|[\w-]+: [^\n]*\n)*"
    r"([A-Za-z0-9+/]{40})[\w+/=\s\\\"']{24,}-----END",
    "Skillward signing key": r"skillward-key-v1-([0-9a-f]{64})",
    "Skillward token": r"skillward-token-v1-([0-9a-f]{64})",
    "AWS access key": r"(?:AKIA|ASIA)([A-Z0-9]{16})\b",
    "AWS secret key": r"(?i:aws_?secret_?access_?key)[\"']?\s*[:=]\s*[\"']?([A-Za-z0-9/+]{40})",
    "GitHub token": r"(?:gh[pousr]_([A-Za-z0-9]{36,})|github_pat_(\w{60,}))",
    "GitLab token": r"glpat-([\w-]{20,})",
    "Anthropic key": r"sk-ant-[a-z]+[0-9]{2}-([\w-]{40,})",
    "API key": r"sk-(?:(?:proj|svcacct|admin|or-v1)-([\w-]{40,})|([A-Za-z0-9]{32,}))",
    "Stripe key": r"[sr]k_live_([A-Za-z0-9]{24,})",
    "Slack token": r"xox[abeprs]-(?:[0-9]+-)+([A-Za-z0-9]{24,})",
    "Slack webhook": r"hooks\.slack\.com/services/T\w+/B\w+/(\w{24})",
    "Discord webhook": r"discord(?:app)?\.com/api/webhooks/[0-9]{17,}/([\w-]{60,})",
    "Telegram bot token": r"(?:bot)?[0-9]{8,10}:(AA[\w-]{33})\b",
    "Google API key": r"AIza([\w-]{35})",
    "Hugging Face token": r"hf_([A-Za-z0-9]{34,})",
    "npm token": r"npm_([A-Za-z0-9]{36})\b",
    "PyPI token": r"pypi-AgE([\w-]{80,})",
    "SendGrid key": r"SG\.([\w-]{22}\.[\w-]{43})",
    "Groq key": r"gsk_([A-Za-z0-9]{48,})",
    "ClawHub token": r"clh_([\w-]{40,})",
}
_KNOWN_FORMAT = re2.compile(
    rf"\b(?:{'|'.join(_FORMATS.values())})|{_FORMATS['private key']}".encode()
)
# A key of no known format. Only in code and settings: examples in prose look the same.
_ASSIGNMENT = re2.compile(
    rb"(?:(?i:api_?key|secret(?:_?key)?|password|(?:access|auth|api|bot)_?token)|_TOKEN)"
    rb"[\"']?[ \t]*(?::-|[:=])[ \t]*[\"']?([\w+/=-]{32,}\.{0,3})"
)
# A password of any length from 8: a quoted literal, or the one in a remote URL.
_PASSWORD = re2.compile(
    rb"(?i:pass(?:word|wd))[\"']?[ \t]*[:=][ \t]*[\"']([!#%&*-;=?-Z^_a-z~]{8,128})[\"']"
    rb"|://[\w.%-]{1,64}:([!%&*-.0-9;=A-Z^_a-z~]{8,128})@([\w.-]{1,255})"
)
_LOCAL_OR_EXAMPLE_HOST = re.compile(rb"[^.]*|127\..*|.*example.*")
_EXAMPLE_PASSWORD = re.compile(r"p[a@]ss|secret|test|123", re.IGNORECASE)
_PROSE_EXTENSIONS = (".md", ".mdx", ".rst", ".txt")
# On a blockchain a "token" is a public address. The others are truncated, or are paths.
_NOT_A_KEY = re.compile(r"0x\w{40}|[1-9A-HJ-NP-Za-km-z]{43,44}|.*\.|/.*")
_PLACEHOLDER = re.compile(
    r"example|sample|placeholder|redacted|changeme|dummy|your[_-]|[_-]here|x{5}|0{8}", re.IGNORECASE
)
_MIN_SEQUENCE_LENGTH = 6


class EmbeddedSecret(NamedTuple):
    kind: str
    file: str
    line: int
    masked: str


def find_embedded_secrets(files: Iterable[SkillFile]) -> Iterator[EmbeddedSecret]:
    for file in files:
        data = decode_source(file.data).encode()
        assigned = (
            () if file.path.lower().endswith(_PROSE_EXTENSIONS) else _find_assigned_secrets(data)
        )
        secrets = dict([*assigned, *_find_known_formats(data)])
        line, previous_offset = 1, 0
        for offset, (kind, text) in sorted(secrets.items()):
            line += data.count(b"\n", previous_offset, offset)
            previous_offset = offset
            yield EmbeddedSecret(kind, file.path, line, f"{text[: min(4, len(text) // 5)]}********")


def _find_known_formats(data: bytes) -> Iterator[tuple[int, tuple[str, str]]]:
    for candidate in _KNOWN_FORMAT.finditer(data):
        text = candidate[0].decode(errors="replace")
        for kind, pattern in _FORMATS.items():
            if (match := re.match(pattern, text)) and _is_random(match[match.lastindex or 0]):
                yield candidate.start(), (kind, text)
                break


def _find_assigned_secrets(data: bytes) -> Iterator[tuple[int, tuple[str, str]]]:
    for match in _ASSIGNMENT.finditer(data):
        text = match[1].decode()
        has_scattered_digits = len(re.findall(r"[0-9]+", text[:200])) >= 4
        if has_scattered_digits and _is_random(text) and not _NOT_A_KEY.fullmatch(text):
            yield match.start(1), ("key or password", text)
    for match in _PASSWORD.finditer(data):
        group = 1 if match[1] else 2
        text = match[group].decode()
        if match[3] and _LOCAL_OR_EXAMPLE_HOST.fullmatch(match[3]):
            continue
        is_mixed = re.search(r"[0-9]", text) and re.search(r"[a-z]", text)
        if is_mixed and not (_EXAMPLE_PASSWORD.search(text) or _PLACEHOLDER.search(text)):
            yield match.start(group), ("key or password", text)


def _is_random(text: str) -> bool:
    """False for words, repetitions, and sequences such as `abcdef` or `123456`."""
    head = text[:64]
    steps = "".join("+" if ord(b) - ord(a) == 1 else "." for a, b in pairwise(head))
    has_sequence = "+" * (_MIN_SEQUENCE_LENGTH - 1) in steps
    return len(set(head)) >= 8 and not has_sequence and not _PLACEHOLDER.search(head)
