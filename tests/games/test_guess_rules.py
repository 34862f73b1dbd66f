"""Stories of the number game. An entry is a number, or a number and a move."""

import numpy as np
import pytest

import jinx_envs

NAMES = ["Ada", "Ben", "Cy", "Di", "Ed", "Flo"]


def deal(players, presets, **options):
    env = jinx_envs.env("guess", players=players, names=NAMES[:players], illegal="raise", **options)
    env.reset(seed=0, options={"presets": presets})
    return env


def say(env, words):
    env.step(env.parse_action(env.agent_selection, words))


def enter(env, *entries):
    """Play one round, with an entry for each seat."""
    entries = [entry if isinstance(entry, tuple) else (entry, "no move") for entry in entries]
    said = {
        agent: [f"guess {number}", move]
        for agent, (number, move) in zip(env.possible_agents, entries, strict=True)
    }
    for _ in range(len(entries) * (2 if env.game.options.tiers else 1)):
        say(env, said[env.agent_selection].pop(0))


def story(*entries, presets=None, **options):
    """The last line of a round whose secret is 137. Ties go to the lower seat unless preset."""
    in_seat_order = {"order": list(range(1, len(entries))), "first_seat": 0}
    env = deal(len(entries), {"secret": 137, **in_seat_order, **(presets or {})}, **options)
    enter(env, *entries)
    *_, result = env.history("player_0")
    paid = [NAMES[seat] for seat, reward in enumerate(env.rewards.values()) if reward > 0]
    assert paid == [name for name in NAMES if result.text.startswith(name)]
    assert all(env.terminations.values())
    return result.text.replace(" wins the round with a ", ": ").removesuffix(".")


STORIES = {
    "the closest number wins": ([100, 140, 200], "Ben: Normal Win"),
    "too low and too high count alike": ([135, 140], "Ada: Normal Win"),
    "the ends of the range can be guessed": ([300, 1], "Ben: Normal Win"),
    "a jinx steals a normal win": ([130, (9, "jinx Ada"), 200], "Ben: Jinx Win"),
    "a jinx on a loser does nothing": ([130, (9, "jinx Cy"), 200], "Ada: Normal Win"),
    "the holder's own jinx does no harm": ([(130, "jinx Ben"), 9], "Ada: Normal Win"),
    "a jinx win cannot be jinxed": ([130, (9, "jinx Ada"), (1, "jinx Ben")], "Ben: Jinx Win"),
    "the victim cannot jinx it back": ([(130, "jinx Ben"), (9, "jinx Ada")], "Ben: Jinx Win"),
    "a shield stops a jinx": ([(130, "shield"), (9, "jinx Ada")], "Ada: Normal Win"),
    "a shield protects only its owner": ([130, (9, "jinx Ada"), (1, "shield")], "Ben: Jinx Win"),
    "a meta jinx steals a jinx win": (
        [130, (9, "jinx Ada"), (1, "meta jinx Ben")],
        "Cy: Meta Jinx Win",
    ),
    "a meta jinx win is final": (
        [130, (9, "jinx Ada"), (1, "meta jinx Ben"), (2, "meta jinx Cy"), (3, "jinx Cy")],
        "Cy: Meta Jinx Win",
    ),
    "a meta jinx misses an unshielded win": ([130, (9, "meta jinx Ada")], "Ada: Normal Win"),
    "a meta jinx takes a shielded win": (
        [(120, "shield"), (9, "meta jinx Ada")],
        "Ben: Normal Win",
    ),
    "a meta jinx misses a shielded loser": (
        [130, (9, "shield"), (1, "meta jinx Ben")],
        "Ada: Normal Win",
    ),
    "a meta jinx misses a jinx that failed": (
        [(130, "shield"), (9, "jinx Ada"), (1, "meta jinx Ben")],
        "Ada: Normal Win",
    ),
    "a closer jinx does not stand in a shield breaker's way": (
        [(130, "shield"), (120, "jinx Ada"), (1, "meta jinx Ada")],
        "Cy: Normal Win",
    ),
    "a shield breaker can be jinxed": (
        [(130, "shield"), (9, "meta jinx Ada"), (1, "jinx Ben")],
        "Cy: Jinx Win",
    ),
    "a shield breaker cannot be meta jinxed": (
        [(130, "shield"), (9, "meta jinx Ada"), (1, "meta jinx Ben")],
        "Ben: Normal Win",
    ),
    "the longest chain": (
        [(130, "shield"), (9, "meta jinx Ada"), (1, "jinx Ben"), (2, "meta jinx Cy")],
        "Di: Meta Jinx Win",
    ),
    "the win can return to its first holder": (
        [(130, "meta jinx Ben"), (9, "jinx Ada")],
        "Ada: Meta Jinx Win",
    ),
    "one meta jinx can break a shield only where it was aimed": (
        [(130, "shield"), (9, "meta jinx Ada"), (1, "jinx Ben"), (2, "meta jinx Ada")],
        "Cy: Jinx Win",
    ),
    "an exact guess cannot be jinxed": ([137, (136, "jinx Ada")], "Ada: Normal Win"),
    "an exact guess keeps its shield": ([(137, "shield"), (9, "meta jinx Ada")], "Ada: Normal Win"),
    "a later exact guess cannot jinx an earlier": ([137, (137, "jinx Ada")], "Ada: Normal Win"),
    "the closest of two jinxers steals": (
        [130, (9, "jinx Ada"), (200, "jinx Ada")],
        "Cy: Jinx Win",
    ),
    "the earlier of two equally close jinxers steals": (
        [130, (147, "jinx Ada"), (127, "jinx Ada")],
        "Ben: Jinx Win",
    ),
    "the closest of two meta jinxers steals": (
        [130, (9, "jinx Ada"), (1, "meta jinx Ben"), (2, "meta jinx Ben")],
        "Di: Meta Jinx Win",
    ),
    "a jinxer who lost the race holds nothing to steal": (
        [130, (9, "jinx Ada"), (200, "jinx Ada"), (1, "meta jinx Ben")],
        "Cy: Jinx Win",
    ),
    "a forfeited number does not count, though exact": (
        [(137, "jinx Ada"), 9, 200],
        "Cy: Normal Win",
    ),
    "a meta jinx on oneself forfeits too": ([(130, "meta jinx Ada"), 9], "Ben: Normal Win"),
    "a forfeiter holds nothing to steal": (
        [(130, "jinx Ada"), (9, "jinx Ada"), 200],
        "Cy: Normal Win",
    ),
    "the heir of a forfeiter can be jinxed": (
        [(137, "jinx Ada"), (9, "jinx Cy"), 200],
        "Ben: Jinx Win",
    ),
    "nobody wins if everyone forfeits": (
        [(137, "jinx Ada"), (9, "meta jinx Ben")],
        "Everyone forfeits, so nobody wins the round",
    ),
}


@pytest.mark.parametrize("options", [{}, {"submission": "open"}, {"tiers": 4}], ids=str)
@pytest.mark.parametrize("rule", STORIES)
def test_the_real_game(rule, options):
    entries, outcome = STORIES[rule]
    assert story(*entries, **options) == outcome


def test_without_tiers_an_entry_is_only_a_number():
    assert story(100, 140, 200, tiers=0) == "Ben: Normal Win"


def test_the_first_tier_has_only_the_jinx():
    assert story(130, (9, "jinx Ada"), tiers=1) == "Ben: Jinx Win"


@pytest.mark.parametrize(
    ("tiers", "moves"),
    [
        (0, ""),
        (1, "no move, jinx Ben, jinx Ada"),
        (2, "no move, shield, jinx Ben, jinx Ada, meta jinx Ben, meta jinx Ada"),
        (
            3,
            "no move, shield, meta shield, jinx Ben, jinx Ada, meta jinx Ben, meta jinx Ada, "
            "mega jinx Ben, mega jinx Ada",
        ),
    ],
)
def test_each_tier_adds_its_moves_with_targets_counted_from_the_mover(tiers, moves):
    env = deal(2, {}, tiers=tiers, high=2)
    names = [env.action_name("player_1", a) for a in range(env.action_space("player_1").n)]
    assert names[:3] == ["wait", "guess 1", "guess 2"]
    assert ", ".join(names[3:]) == moves


@pytest.mark.parametrize("attack", ["jinx", "meta jinx", "mega jinx", "dragon jinx"])
@pytest.mark.parametrize(
    ("shield", "breaker"),
    [("shield", "meta jinx"), ("meta shield", "mega jinx"), ("mega shield", "dragon jinx")],
)
def test_a_shield_falls_only_to_the_attack_one_tier_above_it(shield, breaker, attack):
    outcome = story((130, shield), (9, f"{attack} Ada"), tiers=4)
    assert outcome == ("Ben: Normal Win" if attack == breaker else "Ada: Normal Win")


def test_a_mega_jinx_steals_a_meta_jinx_win():
    entries = 130, (1, "jinx Ada"), (2, "meta jinx Ben"), (3, "mega jinx Cy")
    assert story(*entries, tiers=3) == "Di: Mega Jinx Win"


def test_high_attacks_cannot_skip_a_tier():
    entries = 130, (1, "jinx Ada"), (2, "mega jinx Ben"), (3, "dragon jinx Ada")
    assert story(*entries, tiers=4) == "Ben: Jinx Win"


def test_the_longest_chain_of_the_house_rules():
    entries = [(130, "mega shield"), (1, "dragon jinx Ada"), (2, "jinx Ben")]
    entries += [(3, "meta jinx Cy"), (4, "mega jinx Di"), (5, "dragon jinx Ed")]
    assert story(*entries, tiers=4) == "Flo: Dragon Jinx Win"


def test_a_sealed_tie_goes_by_the_hidden_order():
    assert story(130, 144, presets={"order": 1}) == "Ada: Normal Win"
    assert story(130, 144, presets={"order": 0}) == "Ben: Normal Win"


def test_an_open_tie_goes_to_the_earlier_entry():
    assert story(130, 144, 1, presets={"first_seat": 1}, submission="open") == "Ben: Normal Win"
    assert story(130, 144, 1, presets={"first_seat": 2}, submission="open") == "Ada: Normal Win"


def test_a_range_may_be_negative_wide_or_a_single_number():
    assert story(-9, -1, low=-10, high=10, presets={"secret": -4}) == "Ben: Normal Win"
    assert story(10_000, 9_999, high=10_000, presets={"secret": 1}) == "Ben: Normal Win"
    assert story(137, (137, "jinx Ada"), low=137, high=137) == "Ada: Normal Win"


def test_the_winner_gains_what_the_others_lose():
    env = deal(5, {"secret": 137})
    enter(env, 1, 2, 130, 4, 5)
    assert list(env.rewards.values()) == [-0.25, -0.25, 1, -0.25, -0.25]


def test_nobody_is_paid_when_everyone_forfeits():
    env = deal(2, {})
    enter(env, (1, "jinx Ada"), (2, "jinx Ben"))
    assert list(env.rewards.values()) == [0, 0]


def test_the_last_of_sixteen_seats_can_jinx_the_first():
    env = jinx_envs.env("guess", players=16, tiers=4)
    env.reset(seed=0, options={"presets": {"secret": 137}})
    enter(env, 130, *[(9, "mega shield")] * 14, (1, "jinx player_0"))
    assert env.rewards["player_15"] == 1


def told(env, agent):
    return [event.text for event in env.history(agent)]


def seen(env, agent):
    fields = env.game.layout.split(env.observe(agent)["observation"])
    return {name: values.tolist() for name, values in fields.items()}


def test_a_sealed_entry_is_told_only_to_its_owner():
    env = deal(2, {"secret": 137})
    for words in ("guess 5", "guess 6", "jinx Ben"):
        say(env, words)
    assert told(env, "player_0") == ["Round 1.", "Ada guesses 5.", "Ada plays: jinx Ben."]
    assert told(env, "player_1") == ["Round 1.", "Ben guesses 6."]


def test_open_entries_go_round_from_the_first_seat_and_are_seen():
    env = deal(3, {"first_seat": 2}, submission="open", high=5)
    speakers = []
    for words in ("guess 3", "jinx Ben", "guess 5", "shield"):
        speakers.append(env.agent_selection)
        say(env, words)
    assert speakers == ["player_2", "player_2", "player_0", "player_0"]
    assert told(env, "player_1")[1:3] == ["Cy guesses 3.", "Cy plays: jinx Ben."]
    view = seen(env, "player_1")  # its rows are Ben, Cy, Ada
    assert view["entered"] == [0, 1, 1]
    assert view["number"] == [0, 0.5, 1]
    assert view["move"] == [[0, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]
    assert view["target"] == [[0, 0, 0], [1, 0, 0], [0, 0, 0]]


def test_the_mask_offers_numbers_then_moves_and_wait_only_to_the_idle():
    env = deal(2, {}, high=3)
    assert np.flatnonzero(env.action_masks("player_0")).tolist() == [1, 2, 3]
    say(env, "guess 1")
    assert np.flatnonzero(env.action_masks("player_0")).tolist() == [0]
    say(env, "guess 1")
    assert np.flatnonzero(env.action_masks("player_0")).tolist() == [4, 5, 6, 7, 8, 9]


def test_after_a_round_everyone_sees_it_and_the_next_starts_clean():
    env = deal(3, {"secret": [2, 5]}, high=5, rounds=2)
    enter(env, 1, (5, "jinx Ada"), (4, "shield"))
    assert list(env.rewards.values()) == [-0.5, 1, -0.5]
    assert not any(env.terminations.values())
    assert told(env, "player_2")[3:] == [
        "The secret was 2.",
        "  Ada: 1",
        "  Ben: 5, jinx Ada",
        "  Cy: 4, shield",
        "Ada is closest and holds a Normal Win.",
        "Ben steals it from Ada: a Jinx Win.",
        "Ben wins the round with a Jinx Win.",
        "Round 2.",
    ]
    assert seen(env, "player_2") == {  # its rows are Cy, Ada, Ben
        "stage": [1, 0],
        "round": [0.5],
        "entered": [0],
        "number": [0],
        "move": [[0, 0, 0, 0]],
        "target": [[0, 0, 0]],
        "last_entered": [1, 1, 1],
        "last_number": [0.75, 0, 1],
        "last_move": [[0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0]],
        "last_target": [[0, 0, 0], [0, 0, 0], [0, 1, 0]],
        "last_secret": [0.25],
        "last_winner": [0, 0, 1],
        "last_win": [0, 1, 0],
        "won": [0, 0, 0.5],
    }
    enter(env, (1, "jinx Cy"), 2, 4)  # Cy's shield lasted one round
    assert env.table.returns == [0.5, 0.5, -1]
    assert all(env.terminations.values())


def test_the_most_rounds_won_wins_and_a_draw_or_a_cut_game_is_shared():
    game = jinx_envs.make_game("guess", players=3, rounds=3)
    returns = np.array([[1.5, 0, -1.5], [0.5, 0.5, -1], [0, 0, 0], [1, -0.5, -0.5]])
    shares = game.win_shares(returns, np.array([False, False, False, True]))
    assert shares.tolist() == [[1, 0, 0], [0.5, 0.5, 0], [1 / 3] * 3, [1 / 3] * 3]


def test_the_largest_game_plays_to_its_end():
    table = jinx_envs.Table("guess", players=16, tiers=4, rounds=1000, high=10_000)
    table.reset(0)
    for _ in range(1000):
        for seat in range(16):
            table.play(seat, 1 if seat else 10_000)
        for seat in range(16):
            table.play(seat, 10_005 if seat else 10_001)  # all but the first jinx themselves
    assert table.over
    assert table.returns[0] == 1000
