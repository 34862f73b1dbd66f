"""People's seats as a Minari dataset. Scripts stood in for people in the sample database."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from needs import need

from jinx_app.study.results import export
from jinx_app.web.database import Database

minari = need("minari")

from jinx_benchmarks.offline import record_agents  # noqa: E402

ID = "jinx/people-v0"
SAMPLE = Path(__file__).parent.parent / "samples" / "study-v1.sqlite"


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.setenv("MINARI_DATASETS_PATH", str(tmp_path / "store"))
    with closing(Database(shutil.copy(SAMPLE, tmp_path / "study.sqlite"))) as database:
        yield database


def run(study, dataset):
    return export(study.path, study.path.parent / "out", dataset, agent_games=0)


def notes_of(dataset):
    return list(dataset.storage.get_episode_metadata(dataset.episode_indices))


def test_each_counted_game_gives_the_persons_own_moves(study):
    assert run(study, ID).datasets == [ID]
    dataset = minari.load_dataset(ID)
    assert dataset.total_episodes == 14
    query = "SELECT action FROM decisions WHERE table_id = ? AND made_by = 'person' ORDER BY number"
    for episode, notes in zip(dataset, notes_of(dataset), strict=True):
        assert episode.actions.tolist() == [a for (a,) in study.rows(query, int(notes["table"]))]


def test_a_deleted_participant_leaves_every_dataset(study, tmp_path):
    run(study, ID)
    assert run(study, "jinx/people-v1").datasets == [ID, "jinx/people-v1"]
    study.run("DELETE FROM participants WHERE id = 1")
    assert run(study, ID).warnings() == [
        "The dataset jinx/people-v1 held deleted games, and is gone."
    ]
    assert {notes["participant"] for notes in notes_of(minari.load_dataset(ID))} == {2, 3, 4}
    assert len(list((tmp_path / "store").rglob("*.hdf5"))) == 1


def test_another_dataset_is_never_replaced(study, tmp_path):
    record_agents("guess", ["random"], ID, games=1)
    with pytest.raises(ValueError, match="already exists"):
        run(study, ID)
    with pytest.raises(ValueError, match="a dataset id looks like"):
        run(study, "people")
    assert minari.load_dataset(ID).storage.metadata["algorithm_name"] == "random"
    assert not (tmp_path / "out").exists()


def test_a_dataset_that_holds_a_deleted_tablemates_episode_goes_too(study):
    (seat,) = study.rows("SELECT seat FROM seats WHERE table_id = 1 AND agent NOT NULL LIMIT 1")[0]
    study.run("UPDATE seats SET agent = NULL WHERE table_id = 1 AND seat = ?", seat)
    study.run("INSERT INTO participants (external_id, token, plan, consented) VALUES (0, 0, 0, 0)")
    study.run("INSERT INTO sittings (table_id, seat, participant) VALUES (1, ?, 5)", seat)
    run(study, ID)
    assert minari.load_dataset(ID).total_episodes == 15
    study.run("DELETE FROM participants WHERE id = 5")
    assert run(study, None).datasets == []
    run(study, ID)
    assert minari.load_dataset(ID).total_episodes == 14
