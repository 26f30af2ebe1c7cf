"""Parses a code fragment, reports the parts that cannot be parsed, and selects its front end.

The reasons given for unscanned files are hashed into finding ids, so do not reword them.
"""

from functools import cache, partial
from importlib import import_module

from tree_sitter import Node

from hub_core.scan.code import prefilter
from hub_core.scan.code.bundle_parser import BundleParser, is_bundle
from hub_core.scan.code.evaluator import AnalysisContext, Evaluator
from hub_core.scan.code.parsing import (
    iter_error_nodes,
    load_grammar,
    normalize_python_source,
    parse_source,
)
from hub_core.scan.code.values import VariableScope
from hub_core.scan.collector import CodeFragment, Language, SourceLocation

_FRONT_ENDS = {
    "python": ("python", "PythonEvaluator"),
    "javascript": ("javascript", "JavaScriptEvaluator"),
    "typescript": ("javascript", "JavaScriptEvaluator"),
    "shell": ("shell", "ShellEvaluator"),
    "powershell": ("powershell", "PowerShellEvaluator"),
}
_MAX_ERROR_BYTES = 200  # in a shorter error node, the recognized children suffice


def load_script(
    analysis: AnalysisContext,
    code: CodeFragment,
    scope: VariableScope,
    location: SourceLocation | None,
) -> tuple[Evaluator, Node] | None:
    """Return an evaluator and the root node of `code`, or None if no parser can read it."""
    if code.language == "other":
        return None
    evaluator = _load_evaluator_class(code.language)(analysis, code, scope)
    evaluator.fixed_location = location
    source = evaluator.source = evaluator.preprocess_source(code.text).encode(errors="replace")
    if is_bundle(code):
        evaluator.bundle = BundleParser(code.language, source, partial(_check_tree, evaluator))
        root, grammar = evaluator.bundle.parse_top_level(), load_grammar(code.language)
    else:
        root, grammar = parse_source(code.language, source)
        if root.has_error and code.carrier == "script" and code.language == "python":
            evaluator.source = normalize_python_source(source)
            root, grammar = parse_source("python", evaluator.source)
        _check_tree(evaluator, root)
    if prefilter.is_obfuscated(code):
        site = SourceLocation(code.file, code.line, code.text[:200])
        analysis.effects.scan.add_finding("obfuscated-code", site, covers=[code.file])
    evaluator.set_grammar(grammar)
    return (evaluator, root) if root else None


def _check_tree(evaluator: Evaluator, root: Node | None) -> None:
    """Report a region that exceeds the memory budget, or that has a relevant syntax error."""
    code, scan = evaluator.code, evaluator.effects.scan
    if root is None:
        scan.mark_file_unscanned(code.file, "it is too large to parse", runnable=True)
    elif code.carrier == "script" and code.language != "shell" and not evaluator.fixed_location:
        parts = (evaluator.source[n.start_byte : n.end_byte] for n in iter_error_nodes(root))
        if any(len(p) > _MAX_ERROR_BYTES and prefilter.matches_prefilter(p) for p in parts):
            scan.mark_file_unscanned(code.file, "a part of it could not be parsed", runnable=True)


@cache
def _load_evaluator_class(language: Language) -> type[Evaluator]:
    module, name = _FRONT_ENDS[language]
    evaluator_class: type[Evaluator] = getattr(
        import_module(f"{__package__}.frontends.{module}"), name
    )
    return evaluator_class
