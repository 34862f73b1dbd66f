from town import Town


def town_of(seats=(), **options):
    return Town({0: "juggler", 5: "imp", 6: "baron", **dict(seats)}, **options)


def juggle(town, seat, *guesses):
    for about, character in guesses:
        town.declare(seat, "juggler guess", f"choose p{about}", f"name {character}")
    return town


def test_it_hears_that_night_how_many_of_five_guesses_were_right():
    guesses = [(1, "soldier"), (2, "chef"), (5, "imp"), (6, "spy"), (0, "juggler")]
    town = juggle(town_of(), 0, *guesses)
    assert "declare juggler guess" not in town.legal(0)
    assert town.to_day(3).clues(0) == [("juggler", 3)]


def test_everyone_hears_a_guess_and_sees_it_from_their_own_seat():
    town = juggle(town_of(), 0, (5, "imp"))
    assert town.events(3, "declared")[0].text == 'p0 declares: "I juggle p5 as the Imp"'
    declared = 16 * town.table.view(3).fields["declared"]
    assert declared[4, 0].tolist() == [172, 1, 3, 22, 0]  # the topic, day 1, two seats on, the Imp
    assert declared.sum() == declared[4, 0].sum()


def test_anyone_may_pretend_and_is_told_nothing():
    town = juggle(town_of(), 6, (5, "chef")).to_day(2)
    assert [clue for clue in town.clues(6) + town.clues(0) if clue[0] == "juggler"] == []


def test_a_guess_after_its_first_day_earns_nothing():
    assert juggle(town_of().to_day(2), 0, (5, "imp")).to_day(3).clues(0) == []


def test_a_guess_does_not_use_up_a_nomination():
    town = juggle(town_of(), 0, (5, "imp")).nominate(0, 5, votes={0, 1, 2, 3})
    assert town.to_night(2).winner == "good"


def test_a_seat_that_becomes_the_juggler_guesses_on_the_next_day():
    town = Town({5: "imp", 6: "pithag"}, also=["juggler"]).choose(6, "pit-hag", 1)
    juggle(town.play(6, "name juggler"), 1, (6, "pit-hag"), (6, "witch"), (2, "pit-hag"))
    assert town.to_prompt(1, "talk").s.day == 3
    assert town.clues(1) == [("juggler", 1)]


def test_only_poison_on_the_night_spoils_the_count():
    for night, offered in ((1, []), (2, [set(range(6))])):
        town = town_of({6: "poisoner"}).choose(6, "poisoner", 0 if night == 1 else 1)
        juggle(town, 0, (5, "imp")).choose(6, "poisoner", 0 if night == 2 else 1).to_day(2)
        assert town.offered("impaired_number") == offered


def test_a_recluse_may_count_as_guessed():
    town = town_of({1: "recluse"}).preset(register_character="imp")
    assert juggle(town, 0, (1, "imp")).to_day(2).clues(0) == [("juggler", 1)]


def test_as_a_lot_even_the_dead_can_juggle_on_the_day_of_the_sale():
    town = Town({5: "imp", 6: "baron"}, lots=["juggler"]).execute(1).buy(1)
    assert juggle(town, 1, (5, "imp"), (6, "baron")).to_day(3).clues(1) == [("juggler", 2)]
