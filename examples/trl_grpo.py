"""TRL's GRPO on whole games of `guess`: `python examples/trl_grpo.py MODEL [STEPS]`."""

import sys
from typing import Any

import torch
from datasets import Dataset
from trl import GRPOConfig, GRPOTrainer

import jinx_envs

PENALTY = 0.25  # for each replaced move, or the model would learn to leave its moves to chance
REPLY_TOKENS = 12
_MARK = "<the last reply>"


def play(seed: int, model: Any, tokenizer: Any) -> dict[str, Any]:
    """One game as one sequence. Its mask marks the model's own tokens, which alone are trained."""
    env = jinx_envs.text_env("guess", seats=[seed % 4], opponents="random", conversation=True)
    env.reset(seed=seed)
    chat = {"tokenize": False, "add_generation_prompt": True}
    opening = tokenizer.apply_chat_template(env.messages(env.agent_selection), **chat)
    start = tokenizer.encode(opening, add_special_tokens=False)
    tokens: list[int] = []
    mask: list[int] = []
    total = 0.0
    while True:
        seen = torch.tensor([start + tokens], device=model.device)
        sampling = {"do_sample": True, "temperature": 1.0, "top_k": 0, "top_p": 1.0}
        whole = model.generate(
            seen, attention_mask=torch.ones_like(seen), max_new_tokens=REPLY_TOKENS, **sampling
        )
        reply = whole[0, seen.shape[1] :].tolist()
        tokens, mask = tokens + reply, mask + [1] * len(reply)
        finished = reply[-1] == tokenizer.eos_token_id  # or "guess 150" could be read as 15
        env.step(tokenizer.decode(reply, skip_special_tokens=True) if finished else "")
        _, reward, terminated, truncated, info = env.last()
        total += reward
        if terminated or truncated:
            score = total - PENALTY * info["replaced"]
            return {"prompt_ids": start, "completion_ids": tokens, "env_mask": mask, "score": score}
        # The sampled tokens stay as they are, so only what follows the reply is encoded.
        *earlier, last, news = env.messages(env.agent_selection)
        text = tokenizer.apply_chat_template([*earlier, {**last, "content": _MARK}, news], **chat)
        told = tokenizer.encode(text.rpartition(_MARK)[2], add_special_tokens=False)
        told = told[1:] if told[0] == reply[-1] == tokenizer.eos_token_id else told
        tokens, mask = tokens + told, mask + [0] * len(told)


def rollouts(prompts: list[str], trainer: Any) -> dict[str, Any]:
    """A prompt is a seed. The games of a group share it, and so differ only in the model's play."""
    training = trainer.model.training
    games = [play(int(seed), trainer.model.eval(), trainer.processing_class) for seed in prompts]
    trainer.model.train(training)
    return {"logprobs": None, **{key: [game[key] for game in games] for key in games[0]}}


def game_score(score: list[float], **_: Any) -> list[float]:
    return score


def train(model: str, steps: int = 100, out: str = "runs/grpo") -> Any:
    settings = GRPOConfig(
        out,
        max_steps=steps,
        num_generations=4,
        per_device_train_batch_size=4,
        learning_rate=1e-5,
        bf16=torch.cuda.is_available(),
        activation_checkpointing=False,
        logging_steps=1,
        report_to="none",
    )
    seeds = Dataset.from_dict({"prompt": [str(seed) for seed in range(steps)]})
    trainer = GRPOTrainer(model, game_score, settings, seeds, rollout_func=rollouts)
    trainer.train()
    trainer.save_model()
    return trainer


if __name__ == "__main__":
    train(sys.argv[1], *map(int, sys.argv[2:3]))
