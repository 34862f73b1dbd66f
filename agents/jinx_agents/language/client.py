"""A model behind an OpenAI-compatible server, through the official library."""

import json
import os
from functools import lru_cache
from importlib import import_module
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from jinx_agents.language.agent import MAX_RETRIES
from jinx_envs.engine.options import check_whole

if TYPE_CHECKING:
    from openai import OpenAI

_SHORTEST_SECRET = 8  # to blank a stand-in key such as "1" would spoil the replies


class OpenAIChat:
    """A `callable(prompt) -> str` for the chat completions of `model` at `base_url`.

    `base_url` defaults to `OPENAI_BASE_URL`, and there is no default host. The key is read at each
    call from the environment variable `key_variable`, so this object never holds it. A request
    waits `timeout` seconds, and is tried `retries` more times before `ConnectionError`.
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
        **request: Any,
    ) -> None:
        if not isinstance(model, str) or not model.strip():
            raise ValueError("name the model, as in openai:MODEL@http://127.0.0.1:8000/v1")
        if not isinstance(timeout, int | float) or not 0 < timeout <= 86_400:
            raise ValueError(f"timeout must be above 0 and at most 86,400 seconds, not {timeout!r}")
        if "api_key" in request:
            raise ValueError(f"put the key in the environment variable {key_variable}")
        self.model = self.__name__ = model
        self.base_url = _checked(base_url or os.environ.get("OPENAI_BASE_URL", ""))
        self.timeout, self.retries = timeout, check_whole("retries", retries, 0, MAX_RETRIES)
        self.key_variable, self.request = key_variable, request
        import_module("openai")  # a missing extra should fail before any play

    def __call__(self, prompt: str) -> str:
        key = os.environ.get(self.key_variable, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise ValueError(f"{self.key_variable} holds a character that no key has")
        try:
            reply = self._complete(prompt, key)
        except Exception as error:  # any of them may quote a server that quotes the key
            cause = _hidden(f"{type(error).__name__}: {error}", key)
        else:
            return _hidden(reply, key) if len(key) >= _SHORTEST_SECRET else reply
        # Raised out here, so that no traceback leads back to the library's own error.
        cause = "".join(filter(str.isprintable, " ".join(cause.split())))[:300]
        raise ConnectionError(f"no reply from {self.model} at {self.base_url}: {cause}")

    def _complete(self, prompt: str, key: str) -> str:
        # The library insists on a key, which local servers ignore.
        client = _client(self.base_url, key or "none", self.timeout, self.retries, os.getpid())
        answer = client.chat.completions.create(
            model=self.model, messages=[{"role": "user", "content": prompt}], **self.request
        )
        if not getattr(answer, "choices", None):
            raise ValueError(f"the answer is not a chat completion: {answer}")
        content: Any = answer.choices[0].message.content
        if isinstance(content, list):  # some servers send parts, with the model's thinking in one
            content = "".join(part["text"] for part in content if part.get("type") == "text")
        return str(content or "")


@lru_cache(maxsize=32)
def _client(base_url: str, key: str, timeout: float, retries: int, process: int) -> "OpenAI":
    """One for each process, since a fork must not share its parent's connections."""
    from openai import OpenAI

    return OpenAI(base_url=base_url, api_key=key, timeout=timeout, max_retries=retries)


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
