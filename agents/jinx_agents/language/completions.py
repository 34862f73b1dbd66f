"""Reads a chat completion, and tells the model's faults from the server's."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from jinx_agents.language.usage import Reply

_RATE_LIMIT = re.compile(r"rate.?limit|too many requests|overloaded|resource.?exhausted", re.I)
_NO_CREDIT = re.compile("insufficient_quota|billing_hard_limit", re.I)  # waiting does not cure it
# Why a reply ended, as various servers spell it.
_FAILED = ("error", "abort", "aborted", "cancelled", "insufficient_system_resource")
_CUT_OFF = ("length", "max_tokens", "model_length", "model_context_window_exceeded")
_FILTERED = ("content_filter", "safety", "recitation", "refusal")
_PIECE = re.compile(r"[A-Za-z]+|[0-9]+|[!-/:-@\[-^`{-~]+")
_TOKENS_A_PIECE = 0.85  # tokenizers seldom join words, numbers and marks, and often split them


class ServerError(Exception):
    """No reply came, through no fault of the model's. `status` is None if no HTTP answer came."""

    def __init__(self, text: str, status: int | None = None, wait: float | None = None) -> None:
        super().__init__(text)
        self.status, self.wait = status, wait
        busy = status in (429, 529) or (status == 503 and wait is not None)
        self.rate_limit = busy and not _NO_CREDIT.search(text)
        self.passing = status is None or status in (408, 409) or status >= 500


def wait_asked(headers: Mapping[str, str]) -> float | None:
    """The seconds that a server asks for before the next try."""
    for name, unit in ("retry-after-ms", 1e-3), ("retry-after", 1):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) * unit)
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return None


def read_completion(body: str, wait: float | None = None) -> Reply:
    """Raises `ServerError` for an error that came with the status 200, as gateways send them."""
    try:
        answer = json.loads(body)
        choice = (answer.get("choices") or [{}])[0]
        error = answer.get("error") or choice.get("error")
        ending = str(choice.get("finish_reason")).lower()
        if error or ending in _FAILED:
            raise _inner_error(error or f"the model's provider failed ({ending})", wait)
        return _reply(choice["message"], ending, answer.get("usage") or {})
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ServerError(f"the answer is not a chat completion: {body}", None, wait) from None


def _inner_error(error: Any, wait: float | None) -> ServerError:
    code = str(error.get("code")) if isinstance(error, dict) else ""
    status = int(code) if re.fullmatch(r"[45]\d\d", code) else None
    return ServerError(str(error), 429 if _RATE_LIMIT.search(str(error)) else status, wait)


def _reply(message: dict[str, Any], ending: str, usage: dict[str, Any]) -> Reply:
    text, refusal = message.get("content") or "", message.get("refusal")
    if isinstance(text, list):  # some servers send parts, with the model's thinking in one
        refusal = refusal or "".join(part.get("refusal") or "" for part in text)
        text = "".join(part["text"] for part in text if part.get("type") == "text")
    problem = None
    if refusal:
        problem = f"It was a refusal: {str(refusal)[:200]!r}."
    elif ending in _CUT_OFF and not str(text).strip():
        problem = "Reasoning used up the limit on tokens (length) before any answer."
    elif ending in _CUT_OFF:
        problem = "It was cut off at the limit on tokens (length), so be briefer."
    elif ending in _FILTERED:
        problem = "The server's content filter stopped it."
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    sent, received = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    return Reply(str(text), sent or None, received, _count(cached) or 0, problem)


def _count(tokens: Any) -> int | None:
    return tokens if type(tokens) is int and tokens >= 0 else None


def fewest_tokens(text: str) -> int:
    return int(len(_PIECE.findall(text)) * _TOKENS_A_PIECE)
