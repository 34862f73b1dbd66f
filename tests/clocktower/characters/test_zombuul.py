from town import Town


def town_of(seats=(), players=7, **options):
    return Town({3: "zombuul", 4: "baron", **dict(seats)}, players, filler="chef", **options)


def wakings(town, seat):
    return [event["date"] for event in town.events(seat, "learnt", "learnt_by_lot")]


def test_it_attacks_only_after_a_day_without_a_death():
    town = town_of().execute(1).choose(3, "zombuul", 2).to_day(3)
    assert (wakings(town, 3)[-1], town.dead) == (3, {1, 2})


def test_it_seems_to_die_and_the_game_goes_on_with_two_seeming_alive():
    town = town_of(players=5).execute(3)
    assert (town.dead, town.winner, wakings(town, 3)) == ({3}, None, [])
    town.choose(3, "zombuul", 1).execute(2)
    assert (town.dead, town.winner) == ({1, 2, 3}, None)
    assert town.choose(3, "zombuul", 0).winner == "evil"


def test_good_wins_by_executing_it_twice_and_hears_of_one_death():
    town = town_of().execute(3).execute(3)
    assert town.winner == "good"
    assert len(town.events(0, "died")) == 1


def test_a_slayer_can_shoot_it_while_it_seems_dead():
    assert town_of({0: "slayer"}).execute(3, by=1).shoot(0, 3).winner == "good"


def test_a_poisoned_zombuul_dies_the_first_time():
    assert town_of({4: "poisoner"}).choose(4, "poisoner", 3).execute(3).winner == "good"


def test_it_counts_as_dead_to_the_vote_and_to_other_abilities():
    town = town_of({2: "empath", 0: "undertaker", 4: "chef", 6: "baron"}).execute(3, by=1).to_day(2)
    assert town.clues(0) == [("undertaker", 3, "zombuul")]
    assert town.clues(2) == [("empath", 1), ("empath", 0)]
    town.nominate(1, 2, votes={3})
    assert town.seats(town.s.votes_spent) == {3}


def test_the_scarlet_woman_waits_for_its_real_death():
    town = town_of({4: "scarletwoman"}).execute(3)
    assert town.character(4) == "scarletwoman"
    assert town.execute(3).character(4) == "zombuul"


def test_as_a_lot_it_puts_off_a_death_until_dawn():
    town = Town({5: "imp", 6: "baron"}, filler="chef", lots=["zombuul"]).buy(5).execute(5)
    assert (town.dead, town.winner) == ({5}, None)
    assert town.choose(5, "imp", 1).to_day(2).winner == "good"


def test_as_a_lot_it_attacks_after_a_quiet_day():
    town = Town({1: "chef", 5: "imp", 6: "baron"}, lots=["zombuul"]).buy(0)
    assert town.choose(0, "zombuul", 1).to_day(2).dead == {1}
