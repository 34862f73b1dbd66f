"""Fine-tunes a small Llama-like model on `jinx chats`, cheaply enough for one core.

python examples/fine_tune.py MODEL CHATS.jsonl OUT
"""

import json
import sys
from os.path import commonprefix
from pathlib import Path
from typing import Any

import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DynamicCache,
    get_linear_schedule_with_warmup,
)

BATCH, LEARNING_RATE, SAVE_EVERY = 4, 3e-4, 20
UNSCORED = -100
Chat = tuple[list[int], list[int]]  # its tokens, and the same with all but the replies unscored


def encoded(messages: list[dict[str, str]], tokenizer: Any) -> Chat:
    def tokens(count: int, asking: bool) -> list[int]:
        chat = {"add_generation_prompt": asking, "return_dict": False}
        return tokenizer.apply_chat_template(messages[:count], **chat)

    whole = tokens(len(messages), False)
    labels = [UNSCORED] * len(whole)
    for at, message in enumerate(messages):
        if message["role"] == "assistant":
            reply = slice(len(tokens(at, True)), len(tokens(at + 1, False)))
            labels[reply] = whole[reply]
    return whole, labels


def reply_loss(model: Any, chats: list[Chat]) -> torch.Tensor:
    """The rules are most of each chat, so the start that all share is computed once."""
    first_reply = next(at for at, label in enumerate(chats[0][1]) if label != UNSCORED)
    shared = commonprefix([tokens[: first_reply - 1] for tokens, _ in chats])  # noqa: RUF071
    model.base_model(torch.tensor([shared]), cache=(cache := DynamicCache()))
    cache.batch_repeat_interleave(len(chats))
    rests = [torch.tensor(chat)[:, len(shared) :] for chat in chats]
    tokens = pad_sequence([rest[0, :-1] for rest in rests], True)
    labels = pad_sequence([rest[1, 1:] for rest in rests], True, UNSCORED)
    hidden = model.base_model(tokens, cache=cache).last_hidden_state
    return cross_entropy(model.lm_head(hidden[labels != UNSCORED]), labels[labels != UNSCORED])


def fine_tune(name: str, chats: str, out: str) -> list[float]:
    """One pass over the file, in its order. Returns each step's loss."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32).requires_grad_(False)
    layers = model.base_model.layers
    trained = layers[len(layers) // 2 :].requires_grad_()  # which halves the backward pass
    lines = Path(chats).read_bytes().splitlines()
    data = [encoded(json.loads(line)["messages"], tokenizer) for line in lines if line.strip()]
    batches = [data[at : at + BATCH] for at in range(0, len(data), BATCH)]
    optimizer = torch.optim.AdamW(trained.parameters(), LEARNING_RATE, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(batches) // 20, len(batches))
    tokenizer.save_pretrained(out)
    losses = []
    for step, batch in enumerate(batches, 1):
        loss = reply_loss(model, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained.parameters(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
        losses.append(loss.item())
        print(f"step {step} of {len(batches)}: loss {losses[-1]:.3f}", flush=True)
        if step % SAVE_EVERY == 0 or step == len(batches):
            model.save_pretrained(out)
    return losses


if __name__ == "__main__":
    fine_tune(*sys.argv[1:4])
