"""Fingerprints, with which a client recognizes a near copy of a recalled release offline.

Text is stripped of whitespace and split at punctuation into segments. A fingerprint holds samples
of their CRC-32 hashes, packed as big-endian integers. It holds no text and no file name.
"""

import re
import struct
from collections.abc import Iterable, Set
from functools import cached_property
from itertools import chain, pairwise
from zlib import crc32

from msgspec import Struct

from hub_core.skill.manifest import is_installer_metadata
from hub_core.skill.models import SkillFile
from hub_core.skill.paths import SKILL_FILE

_SAMPLE_SIZE = 48
_DIFFERENCE_SAMPLE_SIZE = 24
_DIFFERENCES_PER_FILE = 4  # so that a large file does not crowd out a one-line change
_MIN_SEGMENT_BYTES = 12  # shorter segments are common to unrelated skills
_SAME_NAME_THRESHOLD = 0.5
_RENAMED_THRESHOLD = 0.74
_SERVED_THRESHOLD = 0.8

_WHITESPACE = b" \t\n\r\v\f"
_PUNCTUATION = bytes.maketrans(b",:;!?|", b"......")
_LICENSE_FILE = re.compile(
    r"(^|/)((un)?licen[cs]e|copying|notice)([-_][\w-]+)?(\.(md|txt))?$", re.I
)
_LICENSE_SECTION = re.compile(rb"^#+[^\n]{0,20}\blicen[cs]e\s*$(\n(?!#).*)*", re.I | re.M)
_NAME_FIELD = re.compile(rb"^name\s*:.*", re.M)


class Difference(Struct, frozen=True):
    """Samples of the segment pairs that tell a recalled release from a served one."""

    recalled_only: bytes
    served_only: bytes


class Fingerprint(Struct, frozen=True):
    document: bytes  # a sample of the segments of SKILL.md
    files: bytes  # a sample of the segments of all files
    differences: tuple[Difference, ...] = ()


class SegmentedSkill:
    """A skill's segments, without its name, its license and other installers' metadata."""

    def __init__(self, files: Iterable[SkillFile]) -> None:
        self._segments = {
            file.path: _split_segments(file)
            for file in files
            if not is_installer_metadata(file.path) and not _LICENSE_FILE.search(file.path)
        }

    def create_fingerprint(self) -> Fingerprint:
        return Fingerprint(
            document=_sample_segments(self._segments.get(SKILL_FILE, ())),
            files=_sample_segments(chain.from_iterable(self._segments.values())),
        )

    def hash_pairs(self) -> list[bytes]:
        """Return each file's hashes of adjacent segments. A deletion changes these too."""
        return [
            _pack_hashes({crc32(b".".join(pair)) for pair in pairwise([b"", *segments, b""])})
            for segments in self._segments.values()
        ]

    def compute_similarity(self, fingerprint: Fingerprint, *, has_same_name: bool) -> float:
        """Return the share of `fingerprint` in this skill, or 0 if it is not a near copy."""
        similarity = _compute_share(fingerprint.document, self._document_hashes)
        # Unrelated skills share scripts and libraries, so those count only under the same name.
        if has_same_name:
            similarity = max(similarity, _compute_share(fingerprint.files, self._file_hashes))
        threshold = _SAME_NAME_THRESHOLD if has_same_name else _RENAMED_THRESHOLD
        if similarity <= threshold or any(
            map(self._matches_served_release, fingerprint.differences)
        ):
            return 0
        return similarity

    def _matches_served_release(self, difference: Difference) -> bool:
        votes = [pair not in self._pair_hashes for pair in _unpack_hashes(difference.recalled_only)]
        votes += [pair in self._pair_hashes for pair in _unpack_hashes(difference.served_only)]
        return sum(votes) >= _SERVED_THRESHOLD * len(votes)

    @cached_property
    def _document_hashes(self) -> set[int]:
        return set(map(crc32, self._segments.get(SKILL_FILE, ())))

    @cached_property
    def _file_hashes(self) -> set[int]:
        return set(map(crc32, chain.from_iterable(self._segments.values())))

    @cached_property
    def _pair_hashes(self) -> set[int]:
        return set(_unpack_hashes(b"".join(self.hash_pairs())))


def compute_difference(recalled_pairs: list[bytes], served_pairs: list[bytes]) -> Difference:
    """Both arguments are results of `SegmentedSkill.hash_pairs`."""
    return Difference(
        recalled_only=_sample_missing_pairs(recalled_pairs, served_pairs),
        served_only=_sample_missing_pairs(served_pairs, recalled_pairs),
    )


def _split_segments(file: SkillFile) -> list[bytes]:
    data = file.data
    if b"\0" in data:
        return [data]
    if file.path == SKILL_FILE:
        data = _LICENSE_SECTION.sub(b"", _NAME_FIELD.sub(b"", data, count=1))
        data = data.replace(b"---", b".").replace(b"description:", b"", 1)
    data = data.removeprefix(b"\xef\xbb\xbf").replace("。".encode(), b".")
    return [*filter(None, data.translate(_PUNCTUATION, _WHITESPACE).split(b"."))]


def _sample_segments(segments: Iterable[bytes]) -> bytes:
    distinct = set(segments)
    long = {segment for segment in distinct if len(segment) >= _MIN_SEGMENT_BYTES}
    # In a very short skill, the only long segment can be the description.
    return _pack_hashes({*map(crc32, long if len(long) > 2 else distinct)}, _SAMPLE_SIZE)


def _sample_missing_pairs(files: list[bytes], other_files: list[bytes]) -> bytes:
    others = set(_unpack_hashes(b"".join(other_files)))
    samples = [sorted({*_unpack_hashes(file)} - others)[:_DIFFERENCES_PER_FILE] for file in files]
    return _pack_hashes({*chain.from_iterable(samples)}, _DIFFERENCE_SAMPLE_SIZE)


def _compute_share(sample: bytes, hashes: Set[int]) -> float:
    matches = [value in hashes for value in _unpack_hashes(sample)]
    return sum(matches) / len(matches) if matches else 0


def _pack_hashes(hashes: Set[int], limit: int | None = None) -> bytes:
    smallest = sorted(hashes)[:limit]
    return struct.pack(f">{len(smallest)}I", *smallest)


def _unpack_hashes(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f">{len(data) // 4}I", data)
