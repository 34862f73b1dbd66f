"""A PyTorch loop of one's own, on `Batch`."""

import pytest
from needs import need
from training_examples import GAMES, check_learning, check_training

torch = need("torch")


@pytest.mark.parametrize("game", GAMES)
def test_the_example_trains_with_no_masked_action(game):
    check_training("torch_loop.py", game, 1000)


def test_the_example_learns_to_beat_random(monkeypatch, capsys):
    check_learning("torch_loop.py", 50_000, monkeypatch, capsys)


def test_the_example_is_stopped_if_it_forgets_the_mask(monkeypatch):
    monkeypatch.setattr(torch.Tensor, "masked_fill", lambda logits, *_: logits)
    with pytest.raises(ValueError, match="is masked"):
        check_training("torch_loop.py", "guess", 1000)


@pytest.mark.parametrize("game", GAMES)
def test_the_all_seats_example_trains_with_no_masked_action(game):
    check_training("all_seats.py", game, 1000)


def test_the_all_seats_example_learns_to_beat_random(monkeypatch, capsys):
    check_learning("all_seats.py", 200_000, monkeypatch, capsys)
