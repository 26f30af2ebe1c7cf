"""The fuzzer's checks, on deterministic mutations of its seeds."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hub_core.errors import InvalidSkillError
from hub_core.skill.archive import read_archive, write_archive
from tests.fuzz.targets import SKILL, TARGETS

PIECES = st.binary(max_size=4) | st.sampled_from(
    [b"\n", b'"', b"'", b"[", b"{", b"}", b": ", b"\\", b"\\ud800", b"\0", b"-1", b"9" * 5000]
)
EDITS = st.lists(st.tuples(st.integers(0, 4095), st.integers(0, 4), PIECES), max_size=3)


@pytest.mark.parametrize("reader", TARGETS)
def test_mutated_input_satisfies_the_invariant(reader):
    check, seeds = TARGETS[reader].check, TARGETS[reader].seeds()

    @settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
    @given(st.integers(0, len(seeds) - 1), EDITS)
    def check_invariant(index, edits):
        data = seeds[index]
        for position, length, piece in edits:
            offset = position % (len(data) + 1)
            data = data[:offset] + piece + data[offset + length :]
        check(data)

    check_invariant()


@pytest.mark.parametrize("flag", [0x1, 0x8, 0x20, 0x40, 0x800])
def test_archive_with_inconsistent_header_flags_is_rejected(flag):
    archive = bytearray(write_archive(SKILL))
    offset = archive.rindex(b"PK\x01\x02") + 8
    if flag == 0x800:
        offset = archive.rindex(b"PK\x03\x04") + 6
    archive[offset : offset + 2] = (
        int.from_bytes(archive[offset : offset + 2], "little") ^ flag
    ).to_bytes(2, "little")

    with pytest.raises(InvalidSkillError, match="disagree"):
        read_archive(bytes(archive))
