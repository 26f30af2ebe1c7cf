"""Selects the bundles that can be analyzed, and so cached, apart from the rest of a skill."""

from posixpath import basename

from hub_core.scan.code.bundle_parser import is_bundle
from hub_core.scan.code.prefilter import matches_prefilter
from hub_core.scan.collector import CodeFragment
from hub_core.scan.regex import compile_pattern

_SYSTEM_MODULE = r"""['"](node:)?(fs|fs/promises|child_process)['"]"""


def find_libraries(fragments: list[CodeFragment]) -> list[CodeFragment]:
    """Return the bundles that seem to share no data with the other `fragments`.

    A wrong guess costs only time: a bundle that accesses a file, or that other code loads, is
    analyzed again with that code.
    """
    return [
        code
        for code in fragments
        if len(fragments) > 1
        and is_bundle(code)
        and (code.carrier, code.line) == ("script", 1)
        and _is_self_contained(code.text.encode(errors="replace"))
        and not _is_mentioned(code, fragments)
    ]


def _is_self_contained(source: bytes) -> bool:
    # Code that fails the prefilter is not evaluated, so its imports would not be noticed.
    return matches_prefilter(source) and not compile_pattern(_SYSTEM_MODULE).search(source)


def _is_mentioned(bundle: CodeFragment, fragments: list[CodeFragment]) -> bool:
    name = basename(bundle.file)
    mentions = (name, f"/{name.rpartition('.')[0]}")
    return any(text in code.text for code in fragments if code is not bundle for text in mentions)
