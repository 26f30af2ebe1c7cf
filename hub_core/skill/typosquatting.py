"""Detects confusable names."""

from collections.abc import Iterable

from rapidfuzz.distance import OSA

from hub_core.skill.names import normalize_name

_MIN_TYPO_LENGTH = 5  # too many shorter names are within one edit of each other
# Digits, then the Cyrillic and Greek letters that resemble Latin ones.
_HOMOGLYPHS = str.maketrans("01i5" + "аеорсухіјѕ" + "αιονρ", "olls" + "aeopcyxljs" + "alovp")


def is_confusable(name: str, target: str) -> bool:
    """Whether two names differ only by hyphens, homoglyphs, word order or one edit."""
    if _fold_homoglyphs(name) == _fold_homoglyphs(target) or _sort_words(name) == _sort_words(
        target
    ):
        return True
    distance = OSA.distance(normalize_name(name), normalize_name(target), score_cutoff=1)
    return len(target) >= _MIN_TYPO_LENGTH and distance <= 1


def find_confusable_names(names: Iterable[str]) -> dict[str, list[str]]:
    """Map each name to those that it is confusable with, without comparing every pair."""
    buckets: dict[str, set[str]] = {}
    for name in names:
        key = normalize_name(name)
        # Names within one edit become equal after deleting a letter from one or both.
        deletions = (key[:index] + key[index + 1 :] for index in range(len(key)))
        for bucket_key in (key, _fold_homoglyphs(name), _sort_words(name), *deletions):
            buckets.setdefault(bucket_key, set()).add(name)
    confusables: dict[str, list[str]] = {}
    pairs = {(a, b) for bucket in buckets.values() for a in bucket for b in bucket if a != b}
    for name, target in sorted(pairs):
        if is_confusable(name, target):
            confusables.setdefault(name, []).append(target)
    return confusables


def _fold_homoglyphs(name: str) -> str:
    return normalize_name(name).translate(_HOMOGLYPHS).replace("rn", "m").replace("vv", "w")


def _sort_words(name: str) -> str:
    return "-".join(sorted(name.split("-")))
