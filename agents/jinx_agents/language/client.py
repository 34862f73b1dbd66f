"""A model behind an OpenAI-compatible server, through the official library."""

import json
import os
import random
import threading
import warnings
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from jinx_agents.language.completions import ServerError, fewest_tokens, read_completion, wait_asked
from jinx_agents.language.concurrency import pause
from jinx_agents.language.usage import Reply, check_amount
from jinx_envs.engine.language.dialogue import Message, check_retries

if TYPE_CHECKING:
    from openai import OpenAI

_SHORTEST_SECRET = 8  # to blank a stand-in key such as "1" would spoil the replies
_FIRST_PAUSE, _LONGEST_PAUSE, _NOTABLE_PAUSE = 0.5, 60.0, 20.0
_BAD_REQUEST = (400, 422, 501)
_LIBRARY_OPTIONS = ("extra_headers", "extra_query")
_connecting = threading.Lock()


class ServerNotice(UserWarning):
    """Something about the server that may change what a result means, or how long it takes."""


class OpenAIChat:
    """A `callable(prompt) -> str` for the chat completions of `model` at `base_url`.

    `base_url` defaults to `OPENAI_BASE_URL`, and there is no default host. The key is read at each
    call from the environment variable `key_variable`, so this object never holds it. A request
    waits `timeout` seconds, and is tried `retries` more times before `ConnectionError`. Rate
    limits use up no tries, and are waited out for `patience` seconds. With `structured`, the
    server is asked to hold the reply to a schema, until it shows that it cannot.
    `request` goes into each request, as in `temperature=0.7`.
    """

    def __init__(
        self,
        model: str,
        base_url: str | None = None,
        *,
        timeout: float = 120,
        retries: int = 3,
        key_variable: str = "OPENAI_API_KEY",
        patience: float = 86_400,
        structured: bool = True,
        **request: Any,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise ValueError("name the model, as in openai:MODEL@http://127.0.0.1:8000/v1")
        if not isinstance(timeout, int | float) or not 0 < timeout <= 86_400:
            raise ValueError(f"timeout must be above 0 and at most 86,400 seconds, not {timeout!r}")
        if "api_key" in request:
            raise ValueError(f"put the key in the environment variable {key_variable}")
        if request.get("stream"):
            raise ValueError("a reply is read whole, so leave out stream")
        self.model = self.__name__ = model
        self.base_url = _checked(base_url or os.environ.get("OPENAI_BASE_URL", ""))
        self.timeout, self.retries = timeout, check_retries(retries)
        self.key_variable, self.request = key_variable, request
        self.patience = check_amount("patience", patience)
        self.structured = structured and "response_format" not in request
        self._warned = False
        import_module("openai")  # a missing extra should fail before any play

    def __call__(
        self, prompt: str | list[Message], reply_schema: dict[str, Any] | None = None
    ) -> Reply:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError(f"{self.key_variable} holds a character that no key has")
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        try:
            reply = self._complete(messages, reply_schema, key)
        except Exception as error:  # any of them may quote a server that quotes the key
            cause = _hidden(_described(error), key)
        else:
            self._check_context(messages, reply)
            secret = key if len(key) >= _SHORTEST_SECRET else ""
            counts = reply.input_tokens, reply.output_tokens, reply.cached_tokens
            problem = reply.problem and _hidden(reply.problem, secret)
            return Reply(_hidden(reply, secret), *counts, problem)
        # Raised out here, so that no traceback leads back to the library's own error.
        cause = "".join(filter(str.isprintable, " ".join(cause.split())))[:300]
        raise ConnectionError(f"no reply from {self.model} at {self.base_url}: {cause}")

    def _complete(self, messages: list[Message], schema: dict[str, Any] | None, key: str) -> Reply:
        if schema is None or not self.structured:
            return self._insist(messages, {}, key)
        shape = {"name": "move", "strict": True, "schema": schema}
        form = {"response_format": {"type": "json_schema", "json_schema": shape}}
        try:
            return self._insist(messages, form, key)
        except ServerError as error:
            if error.status not in _BAD_REQUEST and "response_format" not in str(error):
                raise
        reply = self._insist(messages, {}, key)
        self.structured = False  # only now is it known that the schema was the trouble
        return reply

    def _insist(self, messages: list[Message], form: dict[str, Any], key: str) -> Reply:
        failures, waited, usual = 0, 0.0, _FIRST_PAUSE
        while True:
            try:
                return self._post(messages, form, key)
            except ServerError as error:
                seconds = error.wait or _jittered(usual)
                failures, waited = failures + (not error.rate_limit), waited + seconds
                curable = error.rate_limit or (error.passing and failures <= self.retries)
                if not curable or waited > self.patience:
                    raise
            if seconds >= _NOTABLE_PAUSE:
                warnings.warn(f"{self.model} is busy; waiting for it", ServerNotice, stacklevel=1)
            pause(seconds)
            usual = min(2 * usual, _LONGEST_PAUSE)

    def _post(self, messages: Any, form: dict[str, Any], key: str) -> Reply:
        from openai import APIConnectionError, APIStatusError

        with _connecting:  # the library insists on a key, which local servers ignore
            client = _client(self.base_url, key or "none", self.timeout, os.getpid())
        # The library knows only OpenAI's own arguments, so they all go as extras.
        body = {**form, **self.request}
        body |= body.pop("extra_body", None) or {}
        options = {name: body.pop(name) for name in _LIBRARY_OPTIONS if name in body}
        try:
            answer = client.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, extra_body=body, **options
            )
        except APIStatusError as error:
            wait = wait_asked(error.response.headers)
            text = f"{type(error).__name__}: status {error.status_code}: {error.response.text}"
            raise ServerError(text, error.status_code, wait) from None
        except APIConnectionError as error:
            raise ServerError(_described(error)) from None
        return read_completion(answer.http_response.text, wait_asked(answer.headers))

    def _check_context(self, messages: list[Message], reply: Reply) -> None:
        if self._warned or reply.input_tokens is None:
            return
        least = sum(fewest_tokens(message["content"]) for message in messages)
        if reply.input_tokens < least:
            self._warned = True
            notice = (
                f"{self.model} read {reply.input_tokens:,} tokens of a prompt that has at least "
                f"{least:,}, so it may have lost the rules; give the server a larger context"
            )
            warnings.warn(notice, ServerNotice, stacklevel=1)


def _jittered(seconds: float) -> float:
    """So that calls which were turned away together do not return together."""
    return seconds * random.SystemRandom().uniform(0.75, 1)


def _described(error: Exception) -> str:
    return str(error) if isinstance(error, ServerError) else f"{type(error).__name__}: {error}"


@lru_cache(maxsize=32)
def _client(base_url: str, key: str, timeout: float, process: int) -> "OpenAI":
    """One for each process, since a fork must not share its parent's connections."""
    from openai import OpenAI

    return OpenAI(base_url=base_url, api_key=key, timeout=timeout, max_retries=0)


def _checked(base_url: str) -> str:
    """Errors do not quote the URL, in case it holds a secret."""
    parts = urlsplit(base_url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError(
            "give the server's http or https base URL, as in "
            "openai:MODEL@http://127.0.0.1:8000/v1, or set OPENAI_BASE_URL"
        )
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise ValueError(
            "a base URL is shown in results, so it may hold no password or query; "
            "put the key in OPENAI_API_KEY"
        )
    return base_url.strip()


def _hidden(text: str, key: str) -> str:
    for spelling in (json.dumps(key)[1:-1], repr(key)[1:-1], key) if key else ():
        text = text.replace(spelling, "[key]")
    return text
