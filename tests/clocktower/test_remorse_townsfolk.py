"""The Townsfolk of Buyer's Remorse, each as itself and as a lot. Unnamed seats are Slayers."""

from collections import Counter
from itertools import combinations

import pytest
from town import Town

from jinx_envs.games.clocktower import cast, topics

MAGICIAN_TOWN = {0: "imp", 1: "spy", 4: "magician"}


def story(seats, **options):
    return Town(seats, filler="slayer", **options)


def bought(lot, seats, holder=2, **options):
    return story({0: "imp", 1: "baron", **seats}, lots=[lot], **options).buy(holder)


def learnt(town, seat, topic):
    return [clue[1:] for clue in town.clues(seat) if clue[0] == topic]


def shares(outcome, seats, games=300, presets=None, **options):
    """How often each outcome of a story comes up under the Storyteller's own policy."""
    town = story(seats, talk_rounds=0, **options)
    seating = [town.character(seat) for seat in range(town.s.players)]
    found = Counter()
    for seed in range(games):
        town.table.reset(seed, {"free_seating": seating, **(presets or {})})
        found[outcome(town)] += 1
    return {key: count / games for key, count in found.items()}


def about(expected):
    return pytest.approx(expected, abs=0.09)


def drunk(token, **presets):
    return {"drunk_token": token, **presets}


def grimoire(town, seat):
    """The latest view, as each seat's token (None if hidden) and marks."""
    return {
        event["about"]: (
            cast.CHARACTERS[event["character"]].id if event["character"] >= 0 else None,
            {mark for bit, mark in enumerate(topics.MARKS) if event["marks"] >> bit & 1},
        )
        for event in town.events(seat, "grimoire")
    }


def hidden(town, seat):
    return {about for about, (token, _) in grimoire(town, seat).items() if token is None}


@pytest.mark.parametrize(
    ("seats", "legal"),
    [
        ({1: "baron"}, "023 024 034 123 124 134"),
        ({1: "spy"}, "023 024 034 123 124 134 012 013 014"),
        ({1: "baron", 4: "recluse"}, "023 024 034 123 124 134 234"),
    ],
)
def test_noble_may_be_shown_just_the_trios_with_one_seat_that_counts_as_evil(seats, legal):
    def allowed(trio):
        try:
            town = story({0: "imp", 2: "noble", **seats}, players=5, presets={"noble_triple": trio})
        except ValueError:
            return False
        return town.clues(2) == [("noble", *sorted(trio))]

    trios = [list(reversed(trio)) for trio in combinations(range(5), 3)]
    assert {"".join(map(str, sorted(t))) for t in trios if allowed(t)} == set(legal.split())


def test_noble_is_by_default_shown_one_evil_and_two_good_others():
    found = shares(lambda town: town.clues(2)[0][1:], {0: "imp", 1: "baron", 2: "noble"}, players=6)
    trios = [(evil, *good) for evil in (0, 1) for good in combinations((3, 4, 5), 2)]
    assert found == about(dict.fromkeys(trios, 1 / 6))


def test_drunk_noble_is_misled_three_times_in_four():
    def one_evil(town):
        return len({0, 1} & set(town.clues(2)[0][1:])) == 1

    found = shares(one_evil, {0: "imp", 1: "baron", 2: "drunk"}, presets=drunk("noble"))
    assert found == about({True: 1 / 4, False: 3 / 4})


def test_noble_learns_once_and_its_lot_is_true_for_a_dead_drunk():
    town = bought("noble", {2: "drunk", 3: "noble"}, presets=drunk("mayor")).execute(2).to_day(3)
    [trio] = learnt(town, 2, "noble")
    assert len({0, 1} & set(trio)) == 1
    assert len(learnt(town, 3, "noble")) == 1


@pytest.mark.parametrize(
    ("seats", "presets", "expected"),
    [
        ({2: "highpriestess", 3: "noble"}, {}, {0: 1 / 7, 1: 1 / 7, 3: 4 / 7, 4: 1 / 7}),
        ({2: "highpriestess", 3: "drunk"}, drunk("noble"), {0: 0.2, 1: 0.2, 3: 0.4, 4: 0.2}),
        ({2: "drunk", 3: "noble"}, drunk("highpriestess"), dict.fromkeys((0, 1, 3, 4), 1 / 4)),
    ],
)
def test_high_priestess_leans_to_the_informed_and_the_impaired(seats, presets, expected):
    seats = {0: "imp", 1: "baron", 4: "fisherman", **seats}
    found = shares(lambda town: town.clues(2)[0][1], seats, presets=presets, players=5)
    assert found == about(expected)


def test_high_priestess_lot_leans_an_evil_holder_to_its_own_team():
    def tip(town):
        return learnt(town.buy(1).to_day(2), 1, "high priestess")[0][0]

    found = shares(
        tip, {0: "imp", 1: "baron", 4: "soldier"}, 150, players=5, lots=["highpriestess"]
    )
    assert found == about({0: 4 / 7, 2: 1 / 7, 3: 1 / 7, 4: 1 / 7})


def test_high_priestess_may_be_shown_any_other_seat_each_night_that_it_lives():
    town = story({0: "imp", 2: "highpriestess"}).execute(3).to_day(2).execute(2).to_day(3)
    assert town.offered("priestess_seat") == [{0, 1, 3, 4, 5, 6}] * 2


def test_balloonist_compares_only_with_last_night_and_stops_at_death():
    seats = {0: "imp", 1: "baron", 2: "balloonist"}
    town = story(seats, presets={"balloonist_seat": [3, 0, 3]}).execute(3).to_day(3)
    town.execute(2, by=1).to_day(4)
    assert town.clues(2) == [("balloonist", 3), ("balloonist", 0), ("balloonist", 3)]
    assert town.offered("balloonist_seat") == [set(range(7)), {0, 1}, {1, 2, 3, 4, 5, 6}]


def test_balloonist_counts_a_seat_shown_while_poisoned():
    seats = {0: "imp", 1: "poisoner", 2: "balloonist", 3: "soldier"}
    town = story(seats, presets={"balloonist_seat": [0, 3]}).choose(1, "poisoner", 4).execute(4)
    town.choose(1, "poisoner", 2).to_day(3)
    assert town.offered("balloonist_seat")[1:] == [set(range(7)), {0, 1}]


def test_balloonist_remembers_the_type_that_a_recluse_was_shown_as():
    presets = {"register_type": ["demon", "outsider"], "balloonist_seat": [3, 3]}
    town = story({0: "imp", 1: "baron", 2: "balloonist", 3: "recluse"}, presets=presets).to_day(2)
    assert town.offered("register_type")[0] == {"outsider", "minion", "demon"}
    assert town.offered("balloonist_seat")[1] == {1, 2, 3, 4, 5, 6}


def test_balloonist_is_by_default_shown_other_seats_that_it_has_not_seen():
    def third(town):
        return town.to_day(3).clues(2)[2][1]

    seats = {0: "imp", 1: "baron", 2: "balloonist", 3: "soldier", 4: "saint"}
    found = shares(third, seats, 30, {"balloonist_seat": [3, 0]}, players=6)
    assert set(found) == {1, 4, 5}


def test_balloonist_lot_is_one_free_seat():
    town = bought("balloonist", {}).to_day(3)
    assert town.offered("balloonist_seat") == [set(range(7))]


@pytest.mark.parametrize(
    ("deal", "expected"),
    [
        (["balloonist", "spy"], {0: 0.5, 1: 0.5}),
        (["balloonist", "baron"], {2: 0.5, 3: 0.5}),
        (["balloonist", "xaan"], {1: 0.5, 2: 0.5}),
    ],
)
def test_balloonist_brings_an_outsider_half_the_time_unless_a_xaan_sets_the_count(deal, expected):
    town, found = story({0: "imp"}), Counter()
    for seed in range(300):
        town.table.reset(seed, {"deal": deal})
        assert "balloonist" in {town.character(seat) for seat in range(7)}
        found[sum(cast.TYPE_OF[town.s.character[:7]] == cast.OUTSIDER)] += 1 / 300
    assert found == about(expected)


@pytest.mark.parametrize(
    ("other", "first", "second"),
    [
        *((each, 1, 1) for each in ("harpy", "spy", "seamstress", "chambermaid", "balloonist")),
        *((each, 1, 0) for each in ("noble", "pixie")),
        *((each, 0, 1) for each in ("towncrier", "monk")),
        *((each, 0, 0) for each in ("xaan", "magician", "undertaker", "scarletwoman", "fisherman")),
    ],
)
def test_chambermaid_counts_those_woken_by_their_own_ability(other, first, second):
    seats = {0: "imp", 1: other, 2: "chambermaid", 3: "soldier"}
    town = story(seats, presets={"harpy_deaths": "nobody"})
    town.idle = 3
    town.choose(2, "chambermaid", 1, 0).to_day(1).choose(2, "chambermaid", 1, 3).to_day(2)
    assert learnt(town, 2, "chambermaid") == [(0, 1, first), (1, 3, second)]


def test_chambermaid_counts_the_lleech_and_its_poisoned_host():
    town = story({0: "lleech", 2: "chambermaid", 3: "noble"}).choose(0, "lleech host", 3)
    assert town.choose(2, "chambermaid", 0, 3).to_day(1).clues(2) == [("chambermaid", 0, 3, 2)]


def test_chambermaid_counts_a_lot_but_not_a_spent_seamstress():
    town = story({0: "imp", 2: "chambermaid", 3: "magician", 4: "seamstress"}, lots=["seamstress"])
    town.choose(4, "seamstress", 0, 1).buy(3).choose(2, "chambermaid", 3, 4).to_day(2)
    assert town.clues(2)[-1] == ("chambermaid", 3, 4, 1)


def test_chambermaid_ignores_the_harpys_pick_and_the_barbers_swap():
    town = story({0: "imp", 1: "harpy", 2: "chambermaid", 3: "barber", 5: "mayor"})
    town.preset(harpy_deaths="nobody").execute(3)
    town.choose(1, "harpy", 4, 6).choose(0, "imp", 3).choose(0, "barber", 4, 5)
    assert town.choose(2, "chambermaid", 4, 5).to_day(2).clues(2)[-1] == ("chambermaid", 4, 5, 0)


@pytest.mark.parametrize(("minion", "count"), [("scarletwoman", 1), ("baron", 0)])
def test_chambermaid_counts_a_scarlet_woman_taking_over_but_no_other_heir(minion, count):
    town = story({0: "imp", 1: minion, 2: "chambermaid"}).choose(0, "imp", 0)
    town.to_prompt(2, "wake", "chambermaid")
    assert town.legal(2) == {f"choose p{seat}" for seat in (1, 3, 4, 5, 6)}
    town.choose(2, "chambermaid", 1, 3).to_day(2)
    assert town.clues(2)[-1] == ("chambermaid", 1, 3, count)


def test_chambermaid_lot_counts_before_it_acts_and_serves_a_dead_holder():
    town = bought("chambermaid", {3: "chambermaid"}).choose(0, "imp", 4)
    town.choose(3, "chambermaid", 2, 5).to_day(2)
    assert town.clues(3)[-1] == ("chambermaid", 2, 5, 1)
    town = bought("chambermaid", {}).execute(2).to_prompt(2, "wake", "chambermaid")
    assert town.choose(2, "chambermaid", 0, 1).to_day(2).clues(2) == [("chambermaid", 0, 1, 1)]


def test_drunk_chambermaid_may_hear_any_count():
    town = story({0: "imp", 2: "drunk"}, presets=drunk("chambermaid")).to_day(1)
    assert town.offered("impaired_number") == [{0, 1, 2}]


@pytest.mark.parametrize(("nominator", "answer"), [(0, False), (1, True), (4, False)])
def test_town_crier_hears_of_a_minions_nomination_on_that_day_only(nominator, answer):
    town = story({0: "imp", 1: "baron", 2: "towncrier"}).execute(1, by=nominator).to_day(3)
    assert town.clues(2) == [("town crier", answer), ("town crier", False)]


def test_town_crier_goes_by_the_type_at_the_nomination():
    for nominator, answer in ((1, True), (4, False)):
        town = story({0: "imp", 1: "baron", 2: "towncrier", 3: "barber"}).execute(3, by=nominator)
        assert town.choose(0, "barber", 1, 4).to_day(2).clues(2) == [("town crier", answer)]


@pytest.mark.parametrize("nominator", ["recluse", "spy"])
def test_town_crier_is_misled_by_a_recluse_or_a_spy_half_the_time(nominator):
    def answer(town):
        return town.nominate(1, 3, votes=()).to_day(2).clues(2)[0][1]

    seats = {0: "imp", 1: nominator, 2: "towncrier"}
    assert shares(answer, seats, 200, players=5) == about({True: 0.5, False: 0.5})


def test_town_crier_lot_and_a_minions_ability_as_a_lot():
    town = bought("towncrier", {}).execute(2, by=1).to_day(3)
    assert town.clues(2) == [("town crier", True)]
    town = bought("harpy", {3: "towncrier"}).execute(4, by=2).to_day(2)
    assert learnt(town, 3, "town crier") == [(False,)]


def test_drunk_town_crier_may_hear_either_answer():
    town = story({0: "imp", 2: "drunk"}, presets=drunk("towncrier", impaired_yes_no="yes"))
    assert town.to_day(2).clues(2) == [("town crier", True)]


@pytest.mark.parametrize(("pair", "same"), [((0, 1), True), ((3, 4), True), ((1, 3), False)])
def test_seamstress_may_wait_and_then_compares_two_others_once(pair, same):
    town = story({0: "imp", 1: "xaan", 2: "seamstress"}).execute(3)
    town.to_prompt(2, "wake", "seamstress")
    assert town.legal(2) == {"pass", *(f"choose p{seat}" for seat in (0, 1, 3, 4, 5, 6))}
    town.play(2, f"choose p{pair[1]}")
    assert not town.legal(2) & {"pass", "choose p2", f"choose p{pair[1]}"}
    assert town.play(2, f"choose p{pair[0]}").to_day(2).clues(2) == [("seamstress", *pair, same)]


def test_seamstress_is_misled_by_a_recluse_half_the_time():
    def answer(town):
        return town.choose(2, "seamstress", 3, 4).to_day(1).clues(2)[0][3]

    seats = {0: "imp", 2: "seamstress", 3: "recluse"}
    assert shares(answer, seats, 200, players=5) == about({True: 0.5, False: 0.5})


def test_seamstress_reads_teams_after_a_swap():
    town = story({0: "imp", 1: "baron", 2: "seamstress", 3: "barber"}).execute(3)
    town.choose(0, "barber", 1, 4).choose(2, "seamstress", 0, 4).to_day(2)
    assert town.clues(2) == [("seamstress", 0, 4, False)]


def wakings(town, seat):
    return [e["by_lot"] for e in town.events(seat, "asked") if e["topic"] == cast.SEAMSTRESS]


def test_poisoned_seamstress_is_spent():
    town = story({0: "imp", 1: "poisoner", 2: "seamstress"}).choose(1, "poisoner", 2)
    asked = wakings(town.choose(2, "seamstress", 0, 1).to_day(1), 2)
    assert town.offered("impaired_yes_no") == [{"no", "yes"}]
    assert asked
    assert wakings(town.to_day(2), 2) == asked


def test_seamstress_lot_is_one_offer_apart_from_the_seats_own():
    town = bought("seamstress", {2: "seamstress"}).execute(3).to_prompt(2, "wake", "seamstress")
    town.play(2, "pass").choose(2, "seamstress", 0, 1).to_day(2).choose(2, "seamstress", 0, 3)
    assert town.to_day(3).clues(2) == [("seamstress", 0, 1, True), ("seamstress", 0, 3, False)]
    assert wakings(bought("seamstress", {}).to_day(3), 2) == [1]


@pytest.mark.parametrize(
    ("asker", "verb", "seats"),
    [
        *((2, "execute", {0, 1, 3}), (2, "spare", {5, 6})),
        *((2, "trust", {4, 5, 6}), (2, "doubt", {0, 1, 3})),
        *((1, "execute", {2, 5, 6}), (1, "spare", {0, 3})),
        *((1, "trust", {0}), (1, "doubt", {2, 3, 4, 5, 6})),
    ],
)
def test_fisherman_advice_suits_the_askers_team(asker, verb, seats):
    town = story({0: "lleech", 1: "baron", 2: "fisherman", 5: "recluse"}, lots=["fisherman"])
    town.choose(0, "lleech host", 3).execute(4, by=2).choose(0, "lleech", 4).buy(1)
    town.preset(fisherman_advice=verb).to_prompt(asker, "floor").play(asker, "ask fisherman")
    assert town.offered("fisherman_advice") == [{"execute", "spare", "trust", "doubt"}, seats]
    _, seat, word = town.clues(asker)[-1]
    assert seat in seats
    assert topics.WORDS[word] == verb
    assert "ask fisherman" not in town.to_prompt(asker, "floor").legal(asker)


def test_fisherman_draws_its_verb_evenly_and_is_misled_when_drunk():
    def advice(town):
        _, seat, word = town.to_prompt(2, "floor").play(2, "ask fisherman").clues(2)[0]
        return topics.WORDS[word], (seat < 2) == (topics.WORDS[word] in ("execute", "doubt"))

    seats, verbs = {0: "imp", 1: "baron"}, ("execute", "spare", "trust", "doubt")
    assert shares(advice, {**seats, 2: "fisherman"}) == about({(v, True): 1 / 4 for v in verbs})
    found = shares(lambda town: advice(town)[1], {**seats, 2: "drunk"}, presets=drunk("fisherman"))
    assert found == about({True: 1 / 4, False: 3 / 4})


def test_dead_fisherman_may_ask_only_on_the_day_that_it_holds_the_lot():
    town = story({0: "imp", 2: "fisherman"}, lots=["fisherman"]).execute(2)
    assert "ask fisherman" not in town.to_prompt(2, "talk").legal(2)
    assert "ask fisherman" in town.buy(2).to_prompt(2, "floor").legal(2)
    assert "ask fisherman" not in town.to_day(3).to_prompt(2, "talk").legal(2)


def test_magician_passes_for_the_demon_and_for_a_minion():
    town = story({0: "lleech", 1: "baron", 6: "xaan", 4: "magician"}).choose(0, "lleech host", 4)
    assert learnt(town, 1, "demon") == [(0,), (4,)]
    assert learnt(town, 1, "minion") == [(6,)]
    assert learnt(town, 0, "minion") == [(1,), (4,), (6,)]
    assert len(learnt(town, 0, "bluff")) == 3
    assert town.to_day(1).clues(4) == []


@pytest.mark.parametrize(
    ("seats", "presets"),
    [
        ({0: "nodashii", 1: "magician"}, {}),
        ({0: "imp", 1: "magician", 5: "puzzlemaster"}, {"puzzlemaster_drunk": 1}),
        ({0: "imp", 1: "drunk"}, drunk("magician")),
    ],
)
def test_magician_impaired_from_the_start_fools_nobody(seats, presets):
    town = story({**seats, 3: "harpy"}, presets=presets)
    assert learnt(town, 0, "minion") == [(3,)]
    assert learnt(town, 3, "demon") == [(0,)]


@pytest.mark.parametrize("players", [5, 7])
def test_spy_cannot_tell_the_magician_from_the_demon(players):
    town = story(MAGICIAN_TOWN, players=players).to_day(1)
    view = grimoire(town, 1)
    assert hidden(town, 1) == {0, 4}
    assert view[0] == view[4] == (None, set())
    assert view[2] == ("slayer", {"good"})
    assert learnt(town, 1, "demon") == ([(0,), (4,)] if players == 7 else [])


def test_spy_sees_all_once_the_magician_is_dead_or_poisoned():
    assert hidden(story(MAGICIAN_TOWN).execute(4).to_day(2), 1) == set()
    town = story({**MAGICIAN_TOWN, 5: "poisoner"}).choose(5, "poisoner", 4).to_day(1)
    assert grimoire(town, 1)[4] == ("magician", {"good", "poisoned"})


def test_magician_blinds_a_spy_lot_and_does_nothing_as_a_lot():
    assert hidden(bought("spy", {4: "magician"}).execute(3).to_day(2), 2) == {0, 4}
    assert hidden(bought("magician", {1: "spy"}).execute(3).to_day(2), 1) == set()


def test_spy_sees_no_spent_mark_for_a_gained_ability_that_has_gone():
    seats = {0: "imp", 1: "spy", 2: "pixie", 3: "fisherman", 4: "barber"}
    town = story(seats, presets={"pixie_seat": 3}).say(2, "claim fisherman").execute(3)
    town.to_prompt(2, "talk").play(2, "ask fisherman").execute(4).choose(0, "barber", 2, 5)
    assert grimoire(town.to_day(3), 1)[2] == ("slayer", {"good"})
