"""Recorded play, as the real Minari loads it back."""

import json
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from disks import files_limited_to
from needs import need
from pages import OFFLINE, run_examples

import jinx_envs
from jinx_app.cli import main
from jinx_envs.games import GAMES

minari = need("minari")

from jinx_benchmarks.offline import drafts, record_agents, recording, storage, write_dataset  # noqa: E402

ID = "jinx/tests/play-v0"
SAMPLE = Path(__file__).parent.parent / "samples" / "dataset-v1"


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "store"))
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    return tmp_path / "store"


def notes_of(dataset):
    return list(dataset.storage.get_episode_metadata(dataset.episode_indices))


def files(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def three_rounds(decisions=9, **options):
    """Seat 0 wins the first and third rounds, and seat 1 the second. Seat 2 always acts last."""
    env = jinx_envs.env("guess", players=3, tiers=0, rounds=3, **options)
    env.reset(seed=0, options={"presets": {"secret": [10, 20, 10]}})
    for action in ([10, 20, 30] * 3)[:decisions]:
        env.step(action)
    return env.record()


def lowest(observation, mask):
    return np.eye(mask.shape[1])[mask.argmax(axis=1)]


@pytest.mark.parametrize("layout", ["dict", "flat"])
@pytest.mark.parametrize("game", GAMES)
def test_each_episode_is_what_the_recovered_env_shows_that_seat(game, layout):
    options = {"max_turns": 40} if game.startswith("dice") else {}
    record_agents(game, [lowest, "random"], ID, games=2, layout=layout, **options)
    dataset = minari.load_dataset(ID)
    assert dataset.total_episodes == 2 * jinx_envs.make_game(game).players
    for episode, note in zip(list(dataset), notes_of(dataset), strict=True):
        env = dataset.recover_environment(illegal="raise")
        assert env.observation_space == dataset.observation_space
        first, info = env.reset(seed=note["seed"], options=note["options"])
        seen, *outcomes, infos = zip(*map(env.step, episode.actions), strict=True)
        np.testing.assert_equal(
            [episode.rewards, episode.terminations, episode.truncations], list(map(list, outcomes))
        )
        if layout == "flat":
            assert np.array_equal(episode.observations, [first, *seen])
            masks = [each["action_mask"] for each in (info, *infos)]
            assert np.array_equal(episode.infos["action_mask"], masks)
        else:
            for key in ("observation", "action_mask"):
                assert np.array_equal(episode.observations[key], [s[key] for s in (first, *seen)])
        table = env.unwrapped.table
        assert table.over
        assert note.get("team") == (table.game.teams or [None])[table.teams[note["seat"]]]


def test_a_seat_is_paid_what_it_won_on_the_last_seat_s_turn():
    dataset = write_dataset([three_rounds()], ID)
    assert [episode.actions.tolist() for episode in dataset] == [[10] * 3, [20] * 3, [30] * 3]
    rewards = [episode.rewards.tolist() for episode in dataset]
    assert rewards == [[1, -0.5, 1], [-0.5, 1, -0.5], [-0.5, -0.5, -0.5]]
    assert dataset[0].terminations.tolist() == [False, False, True]
    assert not dataset[0].truncations.any()


@pytest.mark.parametrize(("decisions", "limit", "steps"), [(2, None, [1, 1]), (6, 2, [2, 2, 2])])
def test_a_game_left_unfinished_or_cut_short_is_truncated(decisions, limit, steps):
    dataset = write_dataset([three_rounds(decisions, max_cycles=limit)], ID)
    assert [len(episode) for episode in dataset] == steps
    assert all(each.truncations[-1] and not each.terminations.any() for each in dataset)
    assert dataset.recover_environment().unwrapped.max_cycles == limit


def test_chosen_seats_keep_their_metadata_and_no_names(store, monkeypatch):
    monkeypatch.setattr(storage, "CHUNK", 2)
    record = three_rounds(names=["Anastasia", "Bartholomew", "Cy"])
    games = [(record, {2: {"player": "=Zoë/1", "age": 3}}), (record, {}), record]
    dataset = write_dataset(iter(games), ID)
    notes = notes_of(dataset)
    assert [(note["game"], note["seat"]) for note in notes] == [(0, 2), (2, 0), (2, 1), (2, 2)]
    assert (notes[0]["player"], notes[0]["age"], "player" in notes[3]) == ("=Zoë/1", 3, False)
    assert not any(b"Anastasia" in data for data in files(store).values() if data)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda good: [], "no games"),
        (lambda good: [(good, {})], "made no decision"),
        (lambda good: [good, "game.json"], "must be a Record"),
        (lambda good: [good, (good, {3: {}})], "game 1: a seat"),
        (lambda good: [(good, {0: {"seat": 1}})], "not 'seat'"),
        (lambda good: [(good, {0: {"player": None}})], "metadata player"),
        (lambda good: [(good, {0: {"player": "a\0"}})], "metadata player"),
        (lambda good: [good, three_rounds(high=50)], "game 1: .* one set of options"),
        (lambda good: [good, replace(good, returns=[9, 9, 9])], "game 1: it replays to"),
    ],
)
def test_bad_games_are_named_and_leave_nothing(store, monkeypatch, spoil, cause):
    monkeypatch.setattr(storage, "CHUNK", 1)
    with pytest.raises(ValueError, match=cause):
        write_dataset(spoil(three_rounds()), ID)
    assert files(store) == {}


@pytest.mark.parametrize("name", ["", "play", "../play-v0", "/play-v0", "a//b-v0", "data/play-v0"])
def test_a_bad_id_is_refused(store, name):
    with pytest.raises(ValueError, match="dataset id"):
        write_dataset([three_rounds()], name)
    assert not store.exists()


def test_the_command_rotates_its_agents_and_never_overwrites(store, capsys):
    command = ["record", "guess", "scripted", "random", "--games", "2", "--set", "players=3"]
    assert main([*command, "--dataset", ID, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["episodes"], result["steps"], result["path"]) == (6, 12, str(store / ID))
    assert [note["agent"] for note in notes_of(minari.load_dataset(ID))] == [
        "scripted",
        "random",
    ] * 3
    assert list(minari.list_local_datasets()) == [ID]
    before = files(store)
    assert main([*command, "--dataset", ID, "--seed", "1"]) == 2
    assert "already exists" in capsys.readouterr().err
    assert files(store) == before


def test_the_seed_alone_fixes_the_dataset(monkeypatch):
    def actions(name, seed):
        dataset = record_agents("guess", ["random", lowest], name, 5, seed)
        return [episode.actions.tolist() for episode in dataset]

    first = actions("first-v0", 0)
    monkeypatch.setattr(recording, "CHUNK", 3)
    assert first == actions("again-v0", 0) != actions("other-v0", 1)


def test_a_stored_dataset_opens_in_a_program_that_never_imported_jinx(store):
    shutil.copytree(SAMPLE, store / "sample-v0")
    program = """
import minari
dataset = minari.load_dataset("sample-v0")
assert dataset.storage.metadata["jinx"]["format_version"] == 1
assert dataset[0].rewards.tolist() == [1, -0.5, 1]
assert dataset.recover_environment().reset(seed=0)[0] in dataset.observation_space
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_command_keeps_a_language_model_s_transcripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = ["record", "guess", "llm:builtins:repr", "--games", "1", "--dataset", ID]
    assert main([*words, "--transcripts", str(tmp_path / "calls")]) == 0
    assert len(list((tmp_path / "calls").iterdir())) == 4


def test_a_stopped_command_pays_for_no_call_again(tmp_path, monkeypatch):
    calls = []

    def ask(prompt):
        calls.append(prompt)
        if len(calls) == 6:
            raise ConnectionError("the server is down")
        return "Action: shield" if "Choose your move" in prompt else "Action: guess 9"

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(json, "flaky_model", ask, raising=False)
    words = ["record", "guess", "llm:json:flaky_model", "--games", "2", "--dataset", ID]
    assert main(words) != 0
    assert main(words) == 0
    assert len(calls) == 16 + 1


def test_the_offline_pages_examples_run(tmp_path):
    done = run_examples(OFFLINE, tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "datasets" / "jinx" / "guess" / "people-v0").is_dir()


def test_an_episode_with_presets_is_reproduced_until_the_learner_plays_otherwise():
    table = jinx_envs.Table("guess", players=2, tiers=0, rounds=3)
    table.reset(0, {"secret": 20})
    table.preset(secret=[10, 20])
    for _ in range(3):
        table.play(1, 20)  # out of the env's order, as at the web table
        table.play(0, 10)
    dataset = write_dataset([jinx_envs.Record.of(table)], ID)
    note, env = notes_of(dataset)[0], dataset.recover_environment(opponents=lowest)
    env.reset(seed=note["seed"], options=note["options"])
    assert [env.step(10)[1] for _ in range(3)] == dataset[0].rewards.tolist() == [-1, 1, -1]
    env.reset(seed=note["seed"], options=note["options"])
    for action in (10, 11, 10):
        env.step(action)
    assert [action for seat, action in env.unwrapped.table.decisions if seat] == [20, 1, 1]
    with pytest.raises(ValueError, match="replay must come from"):
        env.reset(options={"replay": "[]"})


@pytest.mark.parametrize("game", ["guess", "dice_choice", "clocktower"])
def test_hdf5_never_writes_past_the_room_reserved_for_it(game, monkeypatch):
    reserve, ends = storage._reserve, [0]

    def checked(file, size):
        assert file.stat().st_size < ends[-1] or not file.stat().st_size
        reserve(file, size)
        ends.append(file.stat().st_size)

    monkeypatch.setattr(storage, "_reserve", checked)
    monkeypatch.setattr(storage, "CHUNK", 3)
    record_agents(game, ["random"], ID, games=3, layout="flat")
    assert len(ends) >= 6


def record_command(*more):
    return [sys.executable, "-m", "jinx_app", "record", "guess", "random", "--dataset", ID, *more]


def test_a_disk_that_fills_gives_one_line_and_leaves_nothing(store):
    record_agents("guess", ["random"], "warm-v0", games=1)  # leaves nothing to compile and cache
    before = files(store)
    with files_limited_to(20 << 20):
        done = subprocess.run(record_command(), capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert (done.returncode, line.endswith(f"File too large: '{store / ID}'")) == (2, True)
    assert files(store) == before


@pytest.mark.parametrize("stop", ["kill", "terminate"])
def test_a_stopped_run_s_draft_goes_but_a_live_run_s_stays(store, stop):
    with subprocess.Popen(record_command("--games", "100000")) as process:
        try:
            while not (written := list(store.glob(".draft-*/**/*.hdf5"))):
                assert process.poll() is None
                time.sleep(0.05)
            drafts.clear_drafts(store)
            assert written[0].exists()
        finally:
            getattr(process, stop)()
    assert written[0].exists() == (stop == "kill")
    write_dataset([three_rounds()], ID)
    assert [path.name for path in store.iterdir()] == ["jinx"]
