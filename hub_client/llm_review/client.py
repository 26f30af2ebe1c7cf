"""A client for OpenAI-compatible chat completion endpoints."""

import os
import re
from http import HTTPStatus
from typing import Any

import msgspec
from msgspec import Struct

from hub_client.http.client import HttpTransport
from hub_client.http.transport import Request, Response, is_confidential, normalize_url
from hub_core.errors import SkillwardError
from hub_core.formatting import truncate_text

_ROUTE = "chat/completions"
_MAX_RESPONSE_BYTES = 1024 * 1024
_MAX_RESPONSE_TOKENS = 4096
_TIMEOUT_MULTIPLIER = 10  # CPU inference is much slower than a registry request
_CONTEXT_LENGTH_MESSAGE = re.compile(
    r"context.{0,12}(length|size|window)|too (long|large|many tokens)", re.I
)
# Not all servers support these. If an error names one, the request is retried without it.
_OPTIONAL_PARAMETERS = {
    "response_format": re.compile(r"response_format|schema"),
    "temperature": re.compile(r"temperature"),
    "max_tokens": re.compile(r"max_tokens"),
}


class ContextLengthError(SkillwardError):
    """The prompt or the completion exceeds the model's context length."""


class InvalidCompletionError(SkillwardError):
    """The completion is unusable for this skill. The endpoint may still work for others."""


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class _Transport(HttpTransport):
    def get_read_timeout(self, request: Request) -> float:
        return super().get_read_timeout(request) * _TIMEOUT_MULTIPLIER


class ChatClient:
    def __init__(self, url: str, model: str, key_variable: str, schema: dict[str, Any]) -> None:
        self.url = _parse_base_url(url)
        self._key = _read_api_key(key_variable.strip(), self.url)
        self._transport = _Transport(self.url)
        self._routes = [_ROUTE] if self.url.endswith("/v1") else [f"v1/{_ROUTE}", _ROUTE]
        json_schema = {"name": "findings", "strict": True, "schema": schema}
        self._parameters = {
            "model": model.strip(),
            "temperature": 0,
            "max_tokens": _MAX_RESPONSE_TOKENS,
            "response_format": {"type": "json_schema", "json_schema": json_schema},
        }

    def request_completion(self, system_prompt: str, text: str) -> str:
        messages = [{"role": "system", "content": system_prompt}, {"role": "user", "content": text}]
        response = self._send_request(messages)
        while response.status != HTTPStatus.OK:
            self._adjust_request(response)
            response = self._send_request(messages)
        try:
            choice = msgspec.json.decode(response.body, type=_Completion).choices[0]
        except (ValueError, IndexError, RecursionError) as error:
            raise SkillwardError(
                f"`{self.url}` did not return a chat completion",
                details={"answer": self._format_body(response)},
                hint="check that `--llm-url` is an OpenAI-compatible endpoint",
            ) from error
        if choice.finish_reason == "length":
            raise ContextLengthError("the model's response was truncated")
        return self._redact_key(choice.message.content or "")

    def _send_request(self, messages: list[dict[str, str]]) -> Response:
        body = msgspec.json.encode(self._parameters | {"messages": messages})
        headers = {"Content-Type": "application/json"}
        request = Request("POST", self._routes[0], _MAX_RESPONSE_BYTES, body, headers, self._key)
        return self._transport.send_request(request)

    def _adjust_request(self, response: Response) -> None:
        """Adjust the parameters or route for a retry after `response`, or raise."""
        status, body = response.status, self._format_body(response)
        is_rejected = status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY)
        rejected_keys = [
            key
            for key in self._parameters
            if key in _OPTIONAL_PARAMETERS and _OPTIONAL_PARAMETERS[key].search(body)
        ]
        if is_rejected and rejected_keys:
            del self._parameters[rejected_keys[0]]
        elif status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE or (
            is_rejected and _CONTEXT_LENGTH_MESSAGE.search(body)
        ):
            raise ContextLengthError(
                "the input exceeds the model's context length", details={"answer": body}
            )
        elif status == HTTPStatus.NOT_FOUND and "model" not in body and len(self._routes) > 1:
            del self._routes[0]
        else:
            hints = {
                401: "check the key, and `--llm-key-variable`",
                403: "check that the key may use this model",
                404: "check `--llm-url` and `--llm-model`",
                429: "wait, or raise the key's limit, then run it again",
            }
            raise (InvalidCompletionError if is_rejected else SkillwardError)(
                f"`{self.url}` returned HTTP {status}",
                details={"answer": body},
                hint=hints.get(status, "check the endpoint and the model, then run it again"),
            )

    def _format_body(self, response: Response) -> str:
        return truncate_text(self._redact_key(response.body.decode(errors="replace")), 400)

    def _redact_key(self, text: str) -> str:
        # A placeholder key for a local server, such as `none`, is a common word and not a secret.
        return text.replace(self._key, "***") if self._key and len(self._key) >= 8 else text


def _parse_base_url(text: str) -> str:
    try:
        return normalize_url(text).removesuffix(f"/{_ROUTE}")
    except SkillwardError as error:
        hint = "write it as `https://llm.example/v1`, and give a key with `--llm-key-variable`"
        raise SkillwardError(error.message, hint=hint) from error


def _read_api_key(variable: str, url: str) -> str | None:
    if not variable:
        return None
    key = os.environ.get(variable, "").strip()
    if not re.fullmatch(r"[!-~]+", key):
        # Do not echo `variable`: the user may have passed the key itself.
        raise SkillwardError(
            "the variable that `--llm-key-variable` names is empty, or contains no valid API key",
            hint="specify the variable's name, not the key, and export the key under that name",
        )
    if not is_confidential(url):
        raise SkillwardError(
            f"the API key is not sent to `{url}`, because plain HTTP would expose it",
            hint="use the endpoint's HTTPS URL",
        )
    return key
