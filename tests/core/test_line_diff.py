import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub_core.line_diff import compute_hunks

LINES = st.lists(st.sampled_from("abcdef"), max_size=40)


def apply_hunks(old, hunks):
    result, offset = [], 0
    for line in hunks:
        if line.startswith("@@"):
            first_line, _, length = line.split()[1][1:].partition(",")
            start = int(first_line) - (length != "0")
            result, offset = result + old[offset:start], start
            continue
        if line[0] != "+":
            assert old[offset] == line[1:]
            offset += 1
        if line[0] != "-":
            result.append(line[1:])
    return result + old[offset:]


@given(LINES, LINES)
def test_applying_the_hunks_gives_the_new_lines(old, new):
    assert apply_hunks(old, compute_hunks(old, new)) == new


@pytest.mark.parametrize("line_count", [4_500, 100_000])
def test_distant_edits_in_a_long_file_are_separate_hunks(line_count):
    old = [str(number % 50) for number in range(line_count)]
    new = ["first", *old[1:-1], "last"]

    edits = [line for line in compute_hunks(old, new) if line[0] in "+-"]

    assert edits == ["-0", "+first", "-49", "+last"]


def test_long_files_with_nothing_in_common_are_replaced_whole():
    old, new = ([f"{prefix}{number}" for number in range(70_000)] for prefix in "ab")

    assert apply_hunks(old, compute_hunks(old, new)) == new
