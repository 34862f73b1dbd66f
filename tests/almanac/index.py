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
    "assassin": [
        "an_assassin_bides_its_time_and_nothing_stops_it",
        "an_assassin_that_the_minstrel_made_drunk_kills_nobody",
        "a_drunk_assassin_only_turns_the_goon",
    ],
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
    "cerenovus": ["a_seat_that_plays_its_part_is_spared", Beyond()],
    "chambermaid": [
        "an_exorcised_demon_is_told_by_whom_and_does_not_count_as_waking",
        "a_chambermaid_counts_waking_and_not_using_an_ability",
    ],
    "chef": [
        "a_chef_hears_0_when_evil_sits_apart",
        "three_evil_in_a_row_and_two_more_make_three_pairs",
        "the_recluse_registers_for_each_of_the_chefs_pairs",
    ],
    "clockmaker": ["a_clockmaker_counts_the_shorter_way_round", Beyond()],
    "courtier": [
        ADVICE,
        "a_drunk_courtier_wastes_its_one_choice",
        "a_drunk_mastermind_adds_no_day",
    ],
    "devilsadvocate": [
        "a_devils_advocate_survives_by_defending_itself_but_not_twice_running",
        "a_defended_tinker_may_die_all_the_same",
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
    "eviltwin": [
        ADVICE,
        "a_good_twin_executed_for_madness_loses_the_game",
        "play_outlasts_the_demon_while_both_twins_live",
        "a_good_evil_twin_is_paired_with_an_evil_seat_and_must_not_hang",
    ],
    "fanggu": ["the_fang_gu_moves_to_the_first_outsider_and_kills_the_second"],
    "exorcist": [
        ADVICE,
        "an_exorcised_pukkas_last_victim_still_dies",
        "an_exorcised_po_keeps_its_three_attacks",
    ],
    "fearmonger": [
        "fearmonger_wins_by_its_own_nomination_alone",
        "a_fearmongers_old_pick_is_safe_to_execute",
        "a_fearmonger_that_hangs_a_fellow_minion_loses",
    ],
    "fisherman": [ADVICE, Beyond(), "a_drunk_fisherman_is_told_to_execute_a_townsfolk"],
    "flowergirl": [ADVICE, "a_flowergirl_hears_of_a_vote_that_executed_nobody", Beyond()],
    "fool": [
        "a_fool_survives_its_first_execution_only",
        "a_fool_keeps_its_ability_while_others_protect_it",
    ],
    "fortuneteller": [
        "the_fortune_teller",
        "the_dead_imp_and_its_heir_both_give_a_yes",
        "a_fortune_teller_names_itself_and_its_red_herring",
    ],
    "gambler": ["a_right_bet_is_no_shield_against_the_demon"],
    "godfather": ["a_godfather_knows_the_outsiders_and_avenges_one"],
    "goon": [
        "a_courtier_that_names_the_goon_is_drunk_and_turns_it_good",
        "a_chambermaid_that_chooses_the_goon_may_be_misled",
        "an_evil_goon_ends_the_tea_ladys_guard",
    ],
    "gossip": [
        ADVICE,
        "gossip_spoken_drunk_kills_if_the_gossip_is_sober_by_night",
        "a_gossip_that_the_demon_kills_first_kills_nobody",
    ],
    "grandmother": [
        "a_grandmother_follows_the_grandchild_that_the_demon_kills",
        "a_drunk_grandmother_outlives_her_grandchild",
    ],
    "harpy": ["accusing_nominating_or_voting_satisfies_the_harpy", Beyond()],
    "highpriestess": ["a_high_priestess_is_sent_to_a_townsfolk_a_minion_and_the_drunk"],
    "imp": ["an_imp_meets_its_minions_bluffs_twice_and_is_executed"],
    "innkeeper": [
        "a_fool_that_the_innkeeper_made_drunk_hangs",
        "an_innkeeper_that_made_itself_drunk_shelters_nobody",
    ],
    "investigator": [
        "an_investigator_finds_the_baron",
        "the_investigator_may_take_the_recluse_for_a_minion_not_in_play",
    ],
    "juggler": [ADVICE, "a_seat_that_becomes_the_juggler_guesses_on_the_next_day"],
    "klutz": [ADVICE, "a_klutz_killed_at_night_points_at_the_demon_and_loses"],
    "librarian": ["a_librarian_finds_the_saint", "the_librarian_sees_the_drunk_as_the_drunk"],
    "lleech": [ADVICE, "a_drunk_lleech_outlives_its_host_and_can_be_executed"],
    "lunatic": [ADVICE, "a_zombuul_can_follow_its_lunatics_choices"],
    "magician": ["magician_passes_for_the_demon_and_for_a_minion"],
    "mastermind": [
        "the_team_executed_on_the_masterminds_day_loses",
        "the_mastermind_waits_for_the_zombuuls_real_death",
        "the_masterminds_day_is_played_with_two_alive",
    ],
    "mathematician": [
        "a_mathematician_counts_a_poisoned_oracle_only_if_it_was_misled",
        "under_a_vortox_the_mathematician_miscounts_six_failures",
    ],
    "mayor": [
        ADVICE,
        "the_mayor_wins_at_dusk_unless_poisoned",
        "a_tie_is_no_execution_but_a_corpse_is_one",
    ],
    "minstrel": [
        "each_executed_minion_makes_the_town_drunk_for_a_night_and_a_day",
        "a_zombuul_that_the_minstrel_made_drunk_dies_at_once",
    ],
    "monk": ["a_monk_saves_the_fortune_teller", "the_monk_stops_a_star_pass"],
    "moonchild": [
        ADVICE,
        "a_moonchild_that_survives_its_execution_chooses_nobody",
        "a_moonchild_chooses_at_each_of_its_deaths",
    ],
    "mutant": ["a_mutant_that_comes_out_takes_the_days_one_execution", Beyond(), Beyond()],
    "noble": [
        "a_noble_is_shown_two_good_seats_and_an_evil_one",
        "a_new_noble_may_be_shown_the_demon_beside_a_spy",
    ],
    "nodashii": ["no_dashii_poisons_the_nearest_townsfolk_alive_or_dead"],
    "oracle": ["an_oracle_counts_the_evil_dead"],
    "pacifist": [
        ADVICE,
        "a_pacifist_need_never_save_anyone",
        "a_sober_pacifist_may_save_any_good_seat_and_no_evil_one",
    ],
    "philosopher": [
        "a_philosopher_dreams_from_the_night_that_it_takes_up_the_dreamer",
        "the_real_artist_is_drunk_until_the_philosopher_dies",
    ],
    "pithag": [
        ADVICE,
        "nothing_comes_of_a_character_that_is_in_play",
        "a_good_evil_twin_is_paired_with_an_evil_seat_and_must_not_hang",
        "on_the_last_night_a_new_good_demon_is_left_as_the_only_one",
    ],
    "pixie": ["a_pixie_that_keeps_up_its_claim_inherits_the_washerwomans_clue", Beyond()],
    "po": ["one_attack_then_none_then_three", "a_po_kills_no_more_once_it_has_chosen_the_goon"],
    "poisoner": [
        "a_poisoned_shot_is_spent",
        "a_poisoned_investigator_is_shown_any_seats_and_any_minion",
        "poison_hides_an_executed_imp_and_then_disarms_the_saint",
        "poison_ends_when_the_poisoner_dies_or_inherits",
    ],
    "politician": [Beyond(), Beyond()],
    "professor": [
        "a_professor_cannot_raise_a_lunatic",
        "a_drunk_professor_is_offered_only_the_dead_and_raises_none",
    ],
    "pukka": [
        ADVICE,
        "a_drunk_pukka_neither_poisons_nor_kills_until_it_is_sober",
        "an_exorcised_pukkas_last_victim_still_dies",
        "a_moonchild_that_the_pukka_poisons_kills_nobody",
    ],
    "puzzlemaster": [ADVICE, "guessing_someone_elses_drunk_names_a_false_demon"],
    "ravenkeeper": ["the_ravenkeeper_wakes_once"],
    "recluse": [
        "the_slayer_may_kill_the_recluse",
        "an_investigator_takes_the_recluse_for_the_scarlet_woman",
        "an_undertaker_takes_the_recluse_for_the_imp",
        "the_recluse_registers_for_each_of_the_chefs_pairs",
    ],
    "sage": [
        ADVICE,
        "a_drunk_sage_may_be_shown_any_two_seats",
        "a_sage_that_a_pit_hag_kills_learns_nothing",
    ],
    "sailor": [
        "a_sober_sailor_survives_the_demon_and_the_rope",
        "a_sailor_that_lost_its_own_round_hangs",
    ],
    "saint": ["a_lower_tally_does_not_save_the_saint", Beyond()],
    "savant": [ADVICE, Beyond(), Beyond(), "a_savant_hears_of_two_seats_and_of_the_outsiders"],
    "scarletwoman": [Beyond(), "a_scarlet_woman_reads_as_the_demon_only_once_she_is_one"],
    "seamstress": [
        "a_seamstress_matches_a_townsfolk_with_an_outsider",
        "a_good_witch_is_on_the_town_criers_team",
    ],
    "shabaloth": [
        ADVICE,
        "a_shabaloth_may_bring_back_one_that_was_dead_before_it_chose",
        "a_shabaloths_victims_die_in_the_order_chosen",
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
        "a_drunk_mutant_comes_out_safely",
        "a_drunk_demon_cannot_kill_though_the_dead_sweetheart_is_poisoned",
    ],
    "tealady": ["a_tea_lady_guards_her_neighbours_while_both_are_good"],
    "tinker": [
        ADVICE,
        "a_tea_lady_keeps_the_tinker_alive",
        "the_tinker_may_die_once_its_innkeeper_has",
    ],
    "towncrier": [ADVICE, Beyond()],
    "undertaker": [
        "an_undertaker_is_shown_the_mayor",
        "an_undertaker_takes_the_spy_for_the_butler",
        "an_undertaker_sleeps_after_a_day_without_an_execution",
    ],
    "vigormortis": [
        "a_witch_that_it_kills_goes_on_cursing",
        "the_dead_keep_their_abilities_only_as_minions_of_a_vigormortis",
    ],
    "virgin": [
        "the_virgin_executes_a_townsfolk_and_spares_the_block",
        "the_dead_cannot_spend_the_virgin",
    ],
    "vortox": [
        "under_a_vortox_the_sage_is_shown_no_demon",
        "under_a_vortox_both_of_a_savants_statements_are_false",
        "what_another_ability_tells_a_townsfolk_stays_true",
        "evil_wins_a_day_with_a_death_and_nominations_but_no_execution",
    ],
    "washerwoman": [
        "the_washerwoman_is_shown_a_townsfolk_once",
        "a_washerwoman_takes_the_spy_for_the_ravenkeeper",
    ],
    "witch": [
        "a_curse_and_an_execution_kill_two_in_a_day",
        "a_curse_stays_on_the_klutz_that_becomes_the_fang_gu",
        "the_witch_stops_at_three_alive",
        Beyond(),
    ],
    "xaan": [
        "with_three_outsiders_the_third_night_goes_wrong",
        "xaan_with_no_outsiders_or_dead_never_poisons",
    ],
    "zombuul": ["it_seems_to_die_and_the_game_goes_on_with_two_seeming_alive"],
    "acrobat": [
        "an_acrobat_dies_for_a_drunk_sailor",
        "an_acrobat_dies_if_its_pick_is_poisoned_later",
    ],
    "alchemist": ["an_alchemist_with_the_barons_ability_adds_two_outsiders"],
    "alhadikhia": [ADVICE, "three_who_all_choose_life_all_die_even_if_one_was_dead"],
    "alsaahir": [
        ADVICE,
        "an_alsaahir_wins_by_naming_them_all",
        "an_alsaahir_that_is_impaired_or_muddled_wins_nothing",
    ],
    "amnesiac": [ADVICE, "an_amnesiac_counts_its_townsfolk_neighbours_and_guesses_as_much"],
    "atheist": [ADVICE, "an_atheists_town_wins_by_executing_the_storyteller"],
    "banshee": [
        ADVICE,
        "a_poisoned_banshee_dies_unheard",
        "a_banshee_that_a_lycanthrope_kills_does_not_awake",
    ],
    "boffin": [
        ADVICE,
        "a_demon_has_the_boffins_gift_only_while_the_boffin_is_sober",
        "a_dead_demon_keeps_a_banshees_voice",
    ],
    "boomdandy": [ADVICE],
    "bountyhunter": [
        "a_bounty_hunter_learns_of_the_evil_townsfolk_once_its_minion_dies",
        "a_drunk_bounty_hunter_turns_nobody_and_is_shown_good_seats",
    ],
    "cannibal": [
        ADVICE,
        "a_cannibal_that_eats_a_minion_seems_to_have_its_bluff",
        "a_cannibal_that_eats_a_mutant_sleeps_and_is_healed",
    ],
    "choirboy": ["a_choirboy_learns_the_demon_only_when_the_king_dies"],
    "cultleader": [
        "a_cult_wins_once_every_good_seat_has_joined",
        "a_cult_leader_between_evil_seats_turns_unless_poisoned",
    ],
    "damsel": ["a_minion_wins_by_guessing_the_damsel"],
    "engineer": [
        "an_engineer_changes_the_demon",
        "an_engineer_changes_both_minions",
        "an_engineer_keeps_the_minions_that_it_names",
    ],
    "farmer": ["a_farmer_passes_to_a_living_good_seat"],
    "general": ["a_general_hears_evil_then_neither_then_good_as_the_odds_improve", Beyond()],
    "goblin": [
        ADVICE,
        "only_a_real_goblin_wins_by_its_boast",
        "yesterdays_boast_does_not_save_a_goblin",
    ],
    "golem": [ADVICE, "a_golems_one_nomination_spares_only_what_counts_as_a_demon"],
    "hatter": [
        ADVICE,
        "a_vigormortis_and_its_dead_minion_may_decline_the_hatters_offer",
        "two_minions_trade_characters_at_the_hatters_party",
    ],
    "heretic": [
        "with_a_heretic_the_demon_wins_by_dying",
        "a_dead_heretic_turns_the_saints_execution_into_a_win",
        "a_poisoned_heretic_reverses_nothing",
        "with_a_heretic_the_demon_wins_by_dying",
    ],
    "hermit": [
        ADVICE,
        "a_hermit_that_thinks_it_is_an_exorcist_dies_as_the_mutant_and_the_sweetheart",
    ],
    "huntsman": ["a_rescued_damsel_acts_as_its_townsfolk_that_night"],
    "kazali": [ADVICE],
    "king": [ADVICE, "the_demon_knows_the_king_and_kills_it_safely_without_a_choirboy"],
    "knight": ["a_knight_may_be_shown_a_minion_but_never_the_demon"],
    "legion": [ADVICE, "legions_own_votes_count_for_nothing"],
    "leviathan": [ADVICE, "a_leviathan_wins_on_day_five_whatever_minions_die"],
    "lilmonsta": [ADVICE],
    "lordoftyphon": ["a_lord_of_typhon_sits_in_the_middle_of_its_minions"] * 2,
    "lycanthrope": [
        "a_lycanthropes_kill_takes_the_demons_place",
        "a_lycanthrope_kills_neither_evil_nor_the_seat_that_seems_so",
    ],
    "marionette": [
        "a_marionette_takes_itself_for_an_undertaker_and_the_demon_knows_better",
        "a_marionette_loses_by_executing_its_demon",
    ],
    "mezepheles": [
        ADVICE,
        "hearing_the_password_and_naming_its_source_turns_nobody",
        "a_drunk_mezepheles_turns_nobody",
    ],
    "nightwatchman": [
        "a_nightwatchman_shows_itself_once",
        "under_a_vortox_a_nightwatchman_shows_another_seat",
    ],
    "ogre": [ADVICE, "an_ogre_does_not_follow_its_friend"],
    "ojo": [ADVICE],
    "organgrinder": [ADVICE],
    "plaguedoctor": [
        "the_storyteller_poisons_each_night_after_a_plague_doctor_dies",
        "the_storytellers_organ_grinder_outlasts_a_drunk_plague_doctor",
    ],
    "poppygrower": [
        "a_poppy_grower_keeps_evil_apart_until_it_dies",
        "a_drunk_poppy_grower_hides_nothing_and_reveals_nothing",
    ],
    "preacher": [
        "preaching_to_a_townsfolk_does_nothing",
        "a_preached_pit_hag_sleeps_until_the_preacher_is_poisoned",
    ],
    "princess": ["a_princess_stops_the_vortoxs_kill_and_not_its_lies"],
    "psychopath": ["a_psychopath_wastes_its_one_blow_on_a_sober_sailor"],
    "riot": ["a_riot_runs_until_every_riot_is_dead"],
    "shugenja": ["a_shugenja_points_to_the_nearer_evil_seat"],
    "snitch": [
        "a_snitch_gives_each_minion_three_bluffs",
        "a_snitch_that_a_pit_hag_makes_gives_bluffs_that_night",
    ],
    "steward": ["a_steward_is_shown_another_good_seat"],
    "summoner": [
        "a_summoned_lleech_takes_a_host_and_kills_that_night",
        "a_summoned_leviathan_is_announced",
    ],
    "villageidiot": ["of_three_village_idiots_one_is_drunk"],
    "vizier": ["a_vizier_lets_one_vote_go_and_cuts_the_next_short", "a_vizier_dies_only_by_night"],
    "widow": [
        "a_widows_sailor_dies_and_one_good_seat_is_warned",
        "a_widows_poison_pauses_while_it_is_drunk",
    ],
    "wizard": [
        ADVICE,
        "a_wizard_makes_the_good_drunk_and_all_are_told",
        "a_wizard_takes_the_demons_place",
        "a_wish_to_win_names_three_seats_and_leaves_good_a_day",
        "a_wizard_whose_wish_is_declined_may_wish_again",
    ],
    "wraith": [ADVICE],
    "yaggababble": [ADVICE, "a_yaggababbles_deaths_may_fall_on_nominators"],
    "zealot": [ADVICE, "a_zealot_must_vote_until_it_is_dead"],
}
