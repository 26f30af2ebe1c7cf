"""The options of `scan --llm`. Every `scan` loads this module, so it imports little."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = (
    click.option(
        "--llm", is_flag=True, help="Also ask a language model. This sends the skills to it."
    ),
    click.option(
        "--llm-url",
        envvar="SKILLWARD_LLM_URL",
        show_envvar=True,
        default="",
        metavar="URL",
        help="An OpenAI-compatible endpoint, with or without /v1.",
    ),
    click.option(
        "--llm-model",
        envvar="SKILLWARD_LLM_MODEL",
        show_envvar=True,
        default="",
        metavar="NAME",
        help="The model's name at the endpoint.",
    ),
    click.option(
        "--llm-key-variable",
        envvar="SKILLWARD_LLM_KEY_VARIABLE",
        show_envvar=True,
        default="",
        metavar="NAME",
        help="The variable that holds the endpoint's key, if it needs one.",
    ),
)


def llm_options(function: F) -> F:
    for option in reversed(_OPTIONS):
        function = option(function)
    return function
