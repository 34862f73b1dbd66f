from jinx_envs.engine import count_bits, lowest_bit
from jinx_envs.games.clocktower.mechanics import casting, deaths
from jinx_envs.games.clocktower.mechanics.grimoire import seats_with
from jinx_envs.games.clocktower.model import declare, meaning, on
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import ANY_GOOD, ANY_MINION, DEMON, EXPERIMENTAL

LORD_OF_TYPHON = declare.character(
    134,
    "Lord of Typhon",
    DEMON,
    EXPERIMENTAL,
    "From the second night it attacks a seat. One more Minion is dealt, and any number of "
    "Outsiders. The Minions sit in an unbroken row, with it in the middle.",
    as_lot="Tonight the buyer attacks a seat.",
)
PREY = declare.topic(LORD_OF_TYPHON, "seat", "I attacked {0}", picks=1)
declare.ruling(
    LORD_OF_TYPHON,
    "The row is seated in the deal, so no Minion is first shown a good character. The extra Minion "
    "needs a character to spare on the script. Of three, the Storyteller picks the side that has "
    "two.",
)

declare.night(LORD_OF_TYPHON, PREY, other=47)(deaths.attack)
on.outsider_count(LORD_OF_TYPHON)(casting.any_outsiders)


@declare.arrangement(LORD_OF_TYPHON, 6)
def arrange(s: State) -> None:
    n, lord = s.players, lowest_bit(seats_with(s, LORD_OF_TYPHON))
    if casting.vacant(s, ANY_MINION):
        good = casting.dealt_as(s, ANY_GOOD)
        casting.refill(s, 1 << casting.any_seat(s, good), ANY_MINION)
    count, row = count_bits(casting.dealt_as(s, ANY_MINION)), 0
    for steps in range(1, count // 2 + 1):
        row |= 1 << (lord + steps) % n | 1 << (lord - steps) % n
    if count % 2:
        steps = count // 2 + 1
        row |= 1 << casting.any_seat(s, 1 << (lord + steps) % n | 1 << (lord - steps) % n)
    while row & ~casting.dealt_as(s, ANY_MINION):
        minions = casting.dealt_as(s, ANY_MINION)
        casting.exchange(s, lowest_bit(row & ~minions), casting.any_seat(s, minions & ~row))


meaning.loosens_setup(LORD_OF_TYPHON)
