from jinx_envs.engine import all_seats, count_bits, has, lowest_bit, nth_bit, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.trouble_brewing import spy
from jinx_envs.games.clocktower.mechanics import casting, deaths, effects
from jinx_envs.games.clocktower.mechanics.grimoire import (
    declare_winner,
    fails,
    living,
    living_demons,
    others,
    owner,
    team_of,
    works,
)
from jinx_envs.games.clocktower.mechanics.messages import herald
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import UNTIL_USED
from jinx_envs.games.clocktower.model.effects import DRUNK, MARKED
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    BY_ABILITY,
    DEMON,
    EXPERIMENTAL,
    MINION,
    NONE,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

WIZARD = declare.character(
    120,
    "Wizard",
    MINION,
    EXPERIMENTAL,
    "On one night of its choosing it makes one of four wishes. If that is granted, everyone is "
    "told which it was; if it is declined, it may wish again.",
    reminder="under a wish",
)
WISHES = ("to read the Grimoire", "that the other team be drunk", "to be the Demon", "to win")
WISH = declare.topic(
    WIZARD,
    "number",
    "I wished {0}",
    picks=1,
    targets=parts.OPTIONAL,
    labels=(WISHES,),
    prompt="One wish is granted in a game; a pass keeps it, unless it is the lot.",
    help="It may wish to read the Grimoire; that the other team be drunk, for that night and the "
    "next and the day after each; to be the Demon, which kills the old one; or to win, which comes "
    "true at the next dusk if it still has its ability.",
)
GRANTED = declare.topic(
    WIZARD,
    "number",
    "a Wizard has wished {0}",
    number=198,
    name="granted",
    heralded=True,
    labels=(WISHES,),
)
PRICE = declare.topic(
    WIZARD,
    "seat seat seat",
    "as the price of that wish: {0}, {1} or {2} is a living Demon",
    number=199,
    name="price",
    heralded=True,
)
ENTRY = declare.topic(
    WIZARD,
    "seat character mark",
    "{0} is the {1}, marked {2}",
    number=200,
    name="grimoire",
    leans=parts.AS_CHARACTER,
)
GRANTS_IT = kinds.kind(
    "wizard_granted",
    "answer",
    about="Whether a wish is granted; yes, but to win only with at most five alive.",
)
declare.ruling(
    WIZARD,
    "It chooses among four wishes: to read the Grimoire; that the other team be drunk for two "
    "nights and days; to become a Demon that is not in play, at the cost of the old one's life; or "
    "to win at the next dusk.",
    "The clue is that everyone hears which wish was granted. The price of a win is that everyone "
    "is shown three seats, of which one is a living Demon. An impaired Wizard's wish is spent for "
    "nothing.",
)
_GRIMOIRE, _DRINK, _DEMON, _WIN = range(len(WISHES))


@rule
def _name_the_price(s: State) -> None:
    trio = 1 << choices.choose_among(s, kinds.CLUE_SEAT, living_demons(s), 0)
    for _ in range(2):
        trio |= 1 << choices.choose_among(
            s, kinds.CLUE_DECOY, all_seats(s.players) & ~trio, s.alive
        )
    herald(s, PRICE, nth_bit(trio, 0), nth_bit(trio, 1), nth_bit(trio, 2))


@rule
def _usurp(s: State, use: Use) -> None:
    seat, demons = owner(s, use), living_demons(s) & others(s, use)
    while demons:
        deaths.doom(s, lowest_bit(demons), BY_ABILITY + WIZARD, use, deaths.UNSTOPPABLE)
        demons &= demons - 1
    recasting.recast_freely(s, seat, ANY_DEMON)


@declare.night(WIZARD, WISH, first=35, other=19, when=UNTIL_USED)
def act(s: State, use: Use, wish: int) -> None:
    if fails(s, use):
        return
    seat, feasible = owner(s, use), wish != _WIN or living_demons(s) != 0
    if wish == _DEMON:  # and only a lone Demon can be replaced
        feasible = (
            has(s.alive, seat)
            and count_bits(living_demons(s)) <= 1
            and not s.unseated
            and casting.vacant(s, ANY_DEMON) != 0
        )
    usual = 1 if feasible and (wish != _WIN or living(s) <= 5) else 0
    if not choices.choose_fixed(s, GRANTS_IT, choices.YES_OR_NO if feasible else choices.NO, usual):
        s.spent &= ~(1 << use)
        return
    herald(s, GRANTED, wish, NONE, NONE)
    if wish == _GRIMOIRE:
        spy.show_grimoire(s, use)
    elif wish == _DRINK:
        foes = all_seats(s.players) & (~s.evil if has(s.evil, seat) else s.evil)
        effects.aim(s, use, DRUNK, foes, effects.until_dusk(s, 1))
    elif wish == _DEMON:
        _usurp(s, use)
    else:
        effects.aim(s, use, MARKED, 1 << seat, effects.until_dusk(s, 0))
        _name_the_price(s)


@on.dusk(WIZARD, lingering=True)
def on_dusk(s: State, use: Use) -> None:
    if effects.marked(s, use, MARKED) and works(s, use):
        declare_winner(s, team_of(s, owner(s, use)))


meaning.true(GRANTED)(meaning.as_told)
meaning.true(PRICE)(lambda truth, *seats: any(truth.type(seat) == DEMON for seat in seats))
meaning.true(ENTRY)(spy.is_so)
meaning.renews(WIZARD, ANY_DEMON, needs_death=False)
meaning.kills_by_night(WIZARD)
meaning.loosens_setup(WIZARD)
