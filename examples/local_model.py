"""A `transformers` model as a player: `MODEL=NAME jinx evaluate guess llm:local_model:ask`.

`TEMPERATURE` is 1 by default, and 0 takes the likeliest token.
It remembers its work, since a small game asks the same few things again and again.
"""

import os
from functools import cache, lru_cache
from os.path import commonprefix

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

from jinx_agents.language import Reply

REPLY_TOKENS = 24
CUT_OFF = "It was cut off at the limit on tokens, so be briefer."


class LocalModel:
    """Call it from one thread, with a prompt or a conversation."""

    def __init__(self, name: str, temperature: float = 1.0, seed: int = 0) -> None:
        self.temperature = temperature
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).eval()
        self._luck = torch.Generator().manual_seed(seed)
        self._read: tuple[int, ...] = ()  # the tokens whose keys and values are in the cache
        self._cache = DynamicCache()
        self.logits = lru_cache(4096)(self._logits)

    def __call__(self, prompt: str | list[dict[str, str]]) -> Reply:
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        chat = {"add_generation_prompt": True, "return_dict": False}
        asked, reply = self.tokenizer.apply_chat_template(messages, **chat), []
        while len(reply) < REPLY_TOKENS and self.tokenizer.eos_token_id not in reply:
            reply.append(self._draw(self.logits((*asked, *reply))))
        problem = None if self.tokenizer.eos_token_id in reply else CUT_OFF
        text = self.tokenizer.decode(reply, skip_special_tokens=True)
        return Reply(text, len(asked), len(reply), problem=problem)

    def _draw(self, logits: torch.Tensor) -> int:
        if not self.temperature:
            return int(logits.argmax())
        chances = (logits / self.temperature).softmax(0)
        return int(torch.multinomial(chances, 1, generator=self._luck))

    @torch.inference_mode()
    def _logits(self, tokens: tuple[int, ...]) -> torch.Tensor:
        """Of each next token. Only what differs from the last text is read afresh."""
        kept = len(commonprefix([tokens[:-1], self._read]))  # noqa: RUF071
        if stale := len(self._read) - kept:
            self._cache.crop(-stale)
        out = self.model(torch.tensor([tokens[kept:]]), cache=self._cache, logits_to_keep=1)
        self._read = tokens
        return out.logits[0, -1]


@cache
def _loaded() -> LocalModel:
    return LocalModel(os.environ["MODEL"], float(os.environ.get("TEMPERATURE", "1")))


def ask(prompt: str | list[dict[str, str]]) -> Reply:
    return _loaded()(prompt)
