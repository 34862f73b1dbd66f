"""The examples for TRL and verifiers, against the real libraries. No model is downloaded."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from needs import need

from jinx_agents.language import LanguageAgent
from jinx_benchmarks.chats import write_chats
from jinx_benchmarks.matches import evaluate

pytestmark = pytest.mark.language_training
TEMPLATE = (
    "{% for m in messages %}{{ m.role }} {{ m.content }} <end> {% endfor %}"
    "{% if add_generation_prompt %}assistant {% endif %}"
)


@pytest.fixture(autouse=True)
def offline(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    for name in ("HF_HUB_OFFLINE", "HF_HUB_DISABLE_TELEMETRY", "TRL_EXPERIMENTAL_SILENCE"):
        monkeypatch.setenv(name, "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hub"))
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def tiny(tmp_path):
    """A random model with so few words that it often makes a move by chance."""
    transformers, tokenizers = need("transformers"), need("tokenizers")
    words = ["<end>", "<unknown>", "assistant", "user", "system", "42", "shield", "well"]
    splitter = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({word: n for n, word in enumerate(words)}, "<unknown>")
    )
    splitter.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    special = {"eos_token": "<end>", "pad_token": "<unknown>", "unk_token": "<unknown>"}
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=splitter, chat_template=TEMPLATE, **special
    )
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    ids = {"eos_token_id": 0, "pad_token_id": 1, "bos_token_id": None}
    config = transformers.LlamaConfig(vocab_size=len(words), num_hidden_layers=1, **sizes, **ids)
    transformers.set_seed(0)
    model = transformers.LlamaForCausalLM(config)
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "tiny")
    return str(tmp_path / "tiny"), model.eval(), tokenizer


def test_grpo_takes_steps_on_the_model_s_own_tokens(tiny, tmp_path):
    need("trl")
    example, (path, model, tokenizer) = need("trl_grpo"), tiny
    game = example.play(0, model, tokenizer)
    told = [
        token
        for token, own in zip(game["completion_ids"], game["env_mask"], strict=True)
        if not own
    ]
    turns = "".join(map(str, game["env_mask"])).count("01")
    assert tokenizer.decode(told).count("<end> assistant") == turns >= 1
    trainer = example.train(path, 3, str(tmp_path / "grpo"))
    assert any(step.get("reward_std", 0) > 0 for step in trainer.state.log_history)
    assert not trainer.model.lm_head.weight.cpu().equal(model.lm_head.weight)


def test_trl_fine_tunes_on_exported_chats(tiny, tmp_path):
    trl, datasets = need("trl"), need("datasets")
    write_chats("guess", ["solver"], tmp_path / "guess.jsonl", games=2)
    data = datasets.Dataset.from_json(str(tmp_path / "guess.jsonl"), cache_dir=str(tmp_path))
    quick = {"max_steps": 5, "learning_rate": 0.01, "logging_steps": 1, "report_to": "none"}
    settings = trl.SFTConfig(str(tmp_path / "sft"), use_cpu=True, bf16=False, **quick)
    trainer = trl.SFTTrainer(tiny[0], settings, train_dataset=data)
    trainer.train()
    losses = [step["loss"] for step in trainer.state.log_history if "loss" in step]
    assert losses[-1] < losses[0]


def test_fine_tuning_scores_the_replies_alone_as_if_nothing_were_shared(tiny, tmp_path):
    example, torch, (path, model, tokenizer) = need("fine_tune"), need("torch"), tiny
    talks = [["42 well", "shield", "well", "42"], ["42 shield well", "well 42"]]
    roles = ["user", "assistant"] * 2
    chats = [
        example.encoded(
            [{"role": roles[n], "content": text} for n, text in enumerate(t)], tokenizer
        )
        for t in talks
    ]
    scored = [[label for label in labels if label >= 0] for _, labels in chats]
    assert list(map(tokenizer.decode, scored)) == ["shield <end> 42 <end>", "well 42 <end>"]
    plain = [model(torch.tensor([a]), labels=torch.tensor([b])).loss.item() for a, b in chats]
    assert example.reply_loss(model, chats).item() == pytest.approx(
        (4 * plain[0] + 3 * plain[1]) / 7
    )
    write_chats("guess", ["solver"], tmp_path / "guess.jsonl", games=10, conversation=True)
    losses = example.fine_tune(path, str(tmp_path / "guess.jsonl"), str(tmp_path / "tuned"))
    assert losses[-1] < losses[0]
    saved = type(model).from_pretrained(tmp_path / "tuned")
    assert example.reply_loss(saved, chats) != example.reply_loss(model, chats)


def test_a_local_model_plays_and_what_it_remembers_changes_no_logit(tiny):
    torch, (path, model, _) = need("torch"), tiny
    local = need("local_model").LocalModel(path)
    for tokens in [(3, 5, 6, 7), (3, 5, 6, 7, 2), (3, 5, 7), (3, 5), (4, 5, 6), (3, 5, 6, 7)]:
        expected = model(torch.tensor([tokens])).logits[0, -1]
        assert torch.allclose(local.logits(tokens), expected, atol=1e-6)
    assert evaluate("guess", LanguageAgent(local, conversation=True), games=8).replaced < 16


class Guesser(BaseHTTPRequestHandler):
    def do_POST(self):
        messages = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"]
        self.server.conversations.append(messages)
        message = {"role": "assistant", "content": "guess 150"}  # no use as its second move
        choice = {"index": 0, "message": message, "finish_reason": self.server.ending}
        about = {"id": "1", "object": "chat.completion", "created": 0, "model": "tiny"}
        body = json.dumps({**about, "choices": [choice]}).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


def verified(ending, count):
    """The example, its episodes, and the conversations that the server was sent."""
    need("verifiers.v1")
    example = need("jinx_verifiers")
    with ThreadingHTTPServer(("127.0.0.1", 0), Guesser) as server:
        server.conversations, server.ending = [], ending
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            url = f"http://127.0.0.1:{server.server_port}/v1"
            episodes = asyncio.run(example.episodes("tiny", url, count))
        finally:
            server.shutdown()
    assert [(episode.ok, episode.errors) for episode in episodes] == [(True, [])] * count
    return example, episodes, server.conversations


def test_verifiers_plays_no_reply_that_was_cut_off():
    example, (episode,), _ = verified("length", 1)
    env = example.dealt("guess", "stranger", 0)
    while not env.table.over:
        env.step("")
    assert episode.traces[0].reward == pytest.approx(env.table.returns[0] - 0.5)


def test_verifiers_plays_whole_games_and_scores_them():
    example, episodes, conversations = verified("stop", 3)
    for seed, episode in enumerate(episodes):
        env = example.dealt("guess", "stranger", seed)
        while not env.table.over:
            asked = env.messages(env.agent_selection)
            assert asked in conversations
            env.step("guess 150")
        assert episode.traces[0].reward == pytest.approx(env.table.returns[seed] - 0.25)
