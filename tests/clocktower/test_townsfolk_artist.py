"""The Artist's grammar."""

import pytest
from town import Town

SEATS = {0: "artist", 2: "drunk", 3: "saint", 5: "imp", 6: "baron"}


def seated(changes=None, players=7):
    presets = {"drunk_token": "monk", "red_herring": 3}
    return Town({**SEATS, **(changes or {})}, players, presets=presets)


def ask(town, question, *parts):
    steps = [f"name {part}" if isinstance(part, str) else f"choose p{part}" for part in parts]
    town.to_prompt(0, "talk").play(0, f"ask artist {question}", *steps)
    *asked, answer = town.until(lambda: town.clues(0)).clues(0)[-1]
    assert asked == [f"artist {question}", *parts]
    return answer


def questions(town, seat):
    return {words for words in town.legal(seat) if words.startswith("ask")}


@pytest.mark.parametrize(
    ("question", "yes", "no"),
    [
        ("is character", [(2, "drunk"), (5, "imp")], [(2, "monk"), (6, "imp")]),
        ("is townsfolk", [(0,), (4,)], [(2,), (6,)]),
        ("is outsider", [(2,), (3,)], [(0,), (5,)]),
        ("is minion", [(6,)], [(5,), (3,)]),
        ("is demon", [(5,)], [(6,), (3,)]),
        ("is evil", [(5,), (6,)], [(0,), (3,)]),
        ("same team", [(5, 6), (0, 2)], [(0, 6), (4, 5)]),
        ("in play", [("drunk",), ("baron",)], [("monk",), ("spy",)]),
        ("demon in", [(4, 6), (5, 5), (5, 0), (6, 5)], [(6, 4), (3, 3), (0, 4)]),
    ],
)
def test_each_form_tells_the_truth_whatever_the_red_herring(question, yes, no):
    answers = [ask(seated({1: "fortuneteller"}), question, *parts) for parts in yes + no]
    assert answers == [True] * len(yes) + [False] * len(no)


@pytest.mark.parametrize(("least", "yes"), [(1, True), (2, True), (3, False), (4, False)])
def test_evil_alive_counts_the_living(least, yes):
    assert ask(seated({4: "scarletwoman"}).execute(6), f"evil alive {least}") is yes


def test_four_evil_alive():
    assert ask(seated({7: "scarletwoman", 8: "witch"}, 13), "evil alive 4")


@pytest.mark.parametrize(
    ("question", "yes"),
    [
        (("demon in", 5, 5), False),
        (("demon in", 6, 6), True),
        (("is demon", 5), True),
        (("is minion", 6), False),
        (("is evil", 5), True),
    ],
)
def test_questions_after_the_demon_has_moved(question, yes):
    town = seated({6: "scarletwoman"}).execute(5)
    assert town.character(6) == "imp"
    assert ask(town, *question) is yes


@pytest.mark.parametrize(
    ("character", "kind", "answer", "question"),
    [
        ("recluse", "register_character", "witch", ("is character", 4, "witch")),
        ("recluse", "register_character", "witch", ("in play", "witch")),
        ("recluse", "register_character", "imp", ("demon in", 3, 4)),
        ("recluse", "register_alignment", "evil", ("is evil", 4)),
        ("recluse", "register_alignment", "evil", ("evil alive 3",)),
        ("spy", "register_character", "saint", ("is outsider", 4)),
        ("spy", "register_alignment", "good", ("same team", 0, 4)),
    ],
)
def test_a_seat_registers_once_for_a_question(character, kind, answer, question):
    town = seated({4: character}).preset(**{kind: answer})
    assert ask(town, *question)
    assert len(town.offered(kind)) == 1


@pytest.mark.parametrize("answer", [True, False])
def test_a_poisoned_question_gets_either_answer_and_is_spent(answer):
    town = seated({6: "poisoner"}).choose(6, "poisoner", 0).preset(impaired_yes_no=answer)
    assert ask(town, "is demon", 5) is answer
    assert questions(town.to_day(2), 0) == set()


def test_there_is_one_question_and_nobody_else_hears_of_it():
    town, quiet = seated().to_day(1), seated()
    assert (len(questions(town, 0)), questions(town, 1)) == (13, set())
    assert ask(town, "demon in", 4, 6)
    assert questions(town.to_prompt(0, "floor"), 0) == set()
    assert town.to_day(2).table.history(1) == quiet.to_day(2).table.history(1)


def test_a_dead_artist_cannot_ask():
    assert questions(seated().execute(0).to_prompt(0, "talk"), 0) == set()
