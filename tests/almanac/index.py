"""What became of each worked example, in the almanac's order.

Text names the test that tells it, less its `test_`: here in `test_stories.py`, or under
`tests/clocktower/`. A story may seat another character for one that is only a bystander in it.
"""

from typing import NamedTuple

ADVICE = None
"""The entry is a tip for the Storyteller, and no example."""


class Beyond(NamedTuple):
    """Our model cannot express it. The docs give the reason."""


class Awaits(NamedTuple):
    """It turns on a character that does not exist here. Once that does, it needs a story."""

    character: str


EXAMPLES = {
    "artist": [ADVICE, "an_artist_asks_after_a_minion_by_name", Beyond(), Beyond()],
    "balloonist": ["a_balloonist_is_shown_a_minion_a_townsfolk_and_an_outsider"],
    "barber": [
        ADVICE,
        "a_swap_with_the_dead_barber_moves_characters_and_not_deaths",
        "a_demon_trades_with_its_witch",
        "a_demon_may_trade_with_a_corpse_while_another_demon_lives",
    ],
    "baron": ["the_baron_adds_outsiders"],
    "butler": [
        "the_butler_follows_its_master_even_when_poisoned",
        "a_butler_killed_today_votes_freely",
    ],
    "chambermaid": [Awaits("exorcist"), "a_chambermaid_counts_waking_and_not_using_an_ability"],
    "chef": [
        "a_chef_hears_0_when_evil_sits_apart",
        "three_evil_in_a_row_and_two_more_make_three_pairs",
        "the_recluse_registers_for_each_of_the_chefs_pairs",
    ],
    "dreamer": [
        ADVICE,
        "a_dreamer_sees_a_philosopher_and_not_what_it_took_up",
        "the_storyteller_may_pair_a_minion_with_its_bluff_or_not",
        "under_a_vortox_neither_of_the_dreamers_characters_is_right",
    ],
    "drunk": [
        "a_drunk_soldier_dies",
        "an_impaired_ravenkeeper_still_wakes",
        "an_impaired_undertaker_wakes_on_the_same_nights",
    ],
    "empath": ["an_empaths_count_rises_as_its_neighbours_die"],
    "fearmonger": [
        "fearmonger_wins_by_its_own_nomination_alone",
        "a_fearmongers_old_pick_is_safe_to_execute",
        "a_fearmonger_that_hangs_a_fellow_minion_loses",
    ],
    "fisherman": [ADVICE, Beyond(), "a_drunk_fisherman_is_told_to_execute_a_townsfolk"],
    "fortuneteller": [
        "the_fortune_teller",
        "the_dead_imp_and_its_heir_both_give_a_yes",
        "a_fortune_teller_names_itself_and_its_red_herring",
    ],
    "harpy": ["accusing_nominating_or_voting_satisfies_the_harpy", Beyond()],
    "highpriestess": ["a_high_priestess_is_sent_to_a_townsfolk_a_minion_and_the_drunk"],
    "imp": ["an_imp_meets_its_minions_bluffs_twice_and_is_executed"],
    "investigator": [
        "an_investigator_finds_the_baron",
        "the_investigator_may_take_the_recluse_for_a_minion_not_in_play",
    ],
    "juggler": [ADVICE, "a_seat_that_becomes_the_juggler_guesses_on_the_next_day"],
    "librarian": ["a_librarian_finds_the_saint", "the_librarian_sees_the_drunk_as_the_drunk"],
    "lleech": [ADVICE, "a_drunk_lleech_outlives_its_host_and_can_be_executed"],
    "magician": ["magician_passes_for_the_demon_and_for_a_minion"],
    "mayor": [
        ADVICE,
        "the_mayor_wins_at_dusk_unless_poisoned",
        "a_tie_is_no_execution_but_a_corpse_is_one",
    ],
    "monk": ["a_monk_saves_the_fortune_teller", "the_monk_stops_a_star_pass"],
    "noble": [
        "a_noble_is_shown_two_good_seats_and_an_evil_one",
        "a_new_noble_may_be_shown_the_demon_beside_a_spy",
    ],
    "nodashii": ["no_dashii_poisons_the_nearest_townsfolk_alive_or_dead"],
    "philosopher": [
        "a_philosopher_dreams_from_the_night_that_it_takes_up_the_dreamer",
        "the_real_artist_is_drunk_until_the_philosopher_dies",
    ],
    "pithag": [
        ADVICE,
        "nothing_comes_of_a_character_that_is_in_play",
        Awaits("eviltwin"),
        "on_the_last_night_a_new_good_demon_is_left_as_the_only_one",
    ],
    "pixie": ["a_pixie_that_keeps_up_its_claim_inherits_the_washerwomans_clue", Beyond()],
    "po": ["one_attack_then_none_then_three", Awaits("goon")],
    "poisoner": [
        "a_poisoned_shot_is_spent",
        "a_poisoned_investigator_is_shown_any_seats_and_any_minion",
        "poison_hides_an_executed_imp_and_then_disarms_the_saint",
        "poison_ends_when_the_poisoner_dies_or_inherits",
    ],
    "politician": [Beyond(), Beyond()],
    "puzzlemaster": [ADVICE, "guessing_someone_elses_drunk_names_a_false_demon"],
    "ravenkeeper": ["the_ravenkeeper_wakes_once"],
    "recluse": [
        "the_slayer_may_kill_the_recluse",
        "an_investigator_takes_the_recluse_for_the_scarlet_woman",
        "an_undertaker_takes_the_recluse_for_the_imp",
        "the_recluse_registers_for_each_of_the_chefs_pairs",
    ],
    "saint": ["a_lower_tally_does_not_save_the_saint", Beyond()],
    "scarletwoman": [Beyond(), "a_scarlet_woman_reads_as_the_demon_only_once_she_is_one"],
    "seamstress": [
        "a_seamstress_matches_a_townsfolk_with_an_outsider",
        "a_good_witch_is_on_the_town_criers_team",
    ],
    "slayer": ["only_the_slayers_shot_kills", "an_imps_pretended_shot_does_nothing"],
    "snakecharmer": [
        ADVICE,
        "the_snake_charmer_trades_places_with_the_demon",
        "an_evil_snake_charmer_and_its_demon_both_stay_evil",
    ],
    "soldier": ["the_soldier_survives_unless_poisoned", "a_drunk_soldier_dies"],
    "spy": [
        "a_washerwoman_takes_the_spy_for_the_ravenkeeper",
        "a_spy_dies_to_the_virgin_and_is_buried_as_the_drunk",
    ],
    "sweetheart": [
        ADVICE,
        Awaits("mutant"),
        "a_drunk_demon_cannot_kill_though_the_dead_sweetheart_is_poisoned",
    ],
    "towncrier": [ADVICE, Beyond()],
    "undertaker": [
        "an_undertaker_is_shown_the_mayor",
        "an_undertaker_takes_the_spy_for_the_butler",
        "an_undertaker_sleeps_after_a_day_without_an_execution",
    ],
    "virgin": [
        "the_virgin_executes_a_townsfolk_and_spares_the_block",
        "the_dead_cannot_spend_the_virgin",
    ],
    "vortox": [
        Awaits("sage"),
        Awaits("savant"),
        "what_another_ability_tells_a_townsfolk_stays_true",
        "evil_wins_a_day_with_a_death_and_nominations_but_no_execution",
    ],
    "washerwoman": [
        "the_washerwoman_is_shown_a_townsfolk_once",
        "a_washerwoman_takes_the_spy_for_the_ravenkeeper",
    ],
    "witch": [
        "a_curse_and_an_execution_kill_two_in_a_day",
        Awaits("fanggu"),
        "the_witch_stops_at_three_alive",
        Beyond(),
    ],
    "xaan": [
        "with_three_outsiders_the_third_night_goes_wrong",
        "xaan_with_no_outsiders_or_dead_never_poisons",
    ],
    "zombuul": ["it_seems_to_die_and_the_game_goes_on_with_two_seeming_alive"],
}
