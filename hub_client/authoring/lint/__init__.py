"""Linting a skill against the specification, each agent's parser and common errors."""

from hub_client.authoring.lint.checks import lint_skill
from hub_client.authoring.lint.diagnostics import Diagnostic

__all__ = ["Diagnostic", "lint_skill"]
