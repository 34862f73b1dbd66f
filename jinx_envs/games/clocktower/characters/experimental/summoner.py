from jinx_envs.engine import count_bits, has, lowest_bit, rule
from jinx_envs.games.clocktower.characters import recasting
from jinx_envs.games.clocktower.characters.experimental import legion, marionette, snitch
from jinx_envs.games.clocktower.characters.sects_and_violets import pithag
from jinx_envs.games.clocktower.mechanics import casting, effects, jinxes, uses
from jinx_envs.games.clocktower.mechanics.briefing import brief_demon, fresh_bluffs
from jinx_envs.games.clocktower.mechanics.grimoire import (
    character_of,
    declare_winner,
    fails,
    living_demons,
    owner,
    present,
    seats_of,
    sober,
    working_uses,
)
from jinx_envs.games.clocktower.model import declare, meaning, on, parts
from jinx_envs.games.clocktower.model.catalogue import ALWAYS, ONCE
from jinx_envs.games.clocktower.model.effects import DRUNK, FEIGNING, FOR_GOOD
from jinx_envs.games.clocktower.model.plan import bit_of
from jinx_envs.games.clocktower.model.state import State
from jinx_envs.games.clocktower.model.terms import (
    ANY_DEMON,
    ANY_EVIL,
    ANY_MINION,
    ANY_TOWNSFOLK,
    BY_ABILITY,
    EVIL,
    EXPERIMENTAL,
    LOT,
    MINION,
    NONE,
    CharacterId,
    Seat,
    Use,
)
from jinx_envs.games.clocktower.storyteller import choices, kinds

SUMMONER = declare.character(
    123,
    "Summoner",
    MINION,
    EXPERIMENTAL,
    "If it is dealt, no Demon is, and it gets the three bluffs. On night 3 it names a seat and a "
    "Demon, and the seat becomes that Demon and evil. Good wins if it dies first.",
    briefs=True,
    grants=ANY_MINION,  # its own ability, to the Storyteller
    as_lot="Tonight the buyer names a seat, and a Demon that it becomes, on the evil team.",
)
RITE = declare.topic(SUMMONER, "seat demon", "I summoned the {1} into {0}", picks=2)
BLIND_RITE = declare.topic(
    SUMMONER,
    "demon",
    "I summoned the {0}, into a seat of the Storyteller's choosing",
    number=208,
    name="unseen",
    picks=1,
    needs="alchemist poppygrower",
)
EARLY_RITE = declare.topic(
    SUMMONER,
    "seat",
    "I summoned the Pukka into {0}",
    number=209,
    name="pukka",
    picks=1,
    targets=parts.OPTIONAL,
    needs="pukka",
    prompt="Pass to wait for night 3, and any Demon.",
)
ALCHEMIST = declare.jinx(
    SUMMONER,
    "alchemist",
    "If an Alchemist has the Summoner's ability, no Demon is dealt. It gets no bluffs, names only "
    "the Demon and not its seat, and evil wins if it dies first.",
)
POPPY_GROWER = declare.jinx(
    SUMMONER,
    "poppygrower",
    "While the Poppy Grower has its ability, the Summoner names only the Demon, and the "
    "Storyteller picks its seat.",
)
COURTIER, PREACHER = (
    declare.jinx(
        SUMMONER,
        name.lower(),
        f"If the {name} has stopped a living Summoner, the Storyteller summons the Demon in its "
        f"place.",
    )
    for name in ("Courtier", "Preacher")
)
ENGINEER = declare.jinx(
    SUMMONER,
    "engineer",
    "If the Engineer changes a living Summoner, the Storyteller summons the Demon in its place.",
)
RIVAL_MAKERS = declare.jinxes(
    SUMMONER,
    "Hatter, Kazali, Pit-Hag",
    "If the {} has led to a Summoner that makes a second living Demon, the Storyteller decides who "
    "dies that night.",
)
LEGION = declare.jinx(
    SUMMONER, "legion", "A Summoner that names Legion turns the whole evil team into it."
)
TYPHON = declare.jinx(
    SUMMONER,
    "lordoftyphon",
    "A summoned Lord of Typhon must sit beside a Minion, or the Storyteller moves it there. Its "
    "other neighbour becomes an evil Minion.",
)
PUKKA = declare.jinx(SUMMONER, "pukka", "The Summoner may summon the Pukka a night early.")
ZOMBUUL = declare.jinx(
    SUMMONER,
    "zombuul",
    "A Zombuul that is summoned into a dead seat only seems dead, and dies the next time.",
)
declare.ruling(
    SUMMONER,
    "Until night 3 is over, play goes on while it lives, even if it is impaired. One that comes "
    "later summons on its first night, as a lot does.",
    "If it names a Demon that cannot come into play, the Storyteller picks another. The new Demon "
    "is not shown its Minions.",
)
_NIGHT = 3
_DONE, _FAILED = 1, 2  # its memory


@declare.arrangement(SUMMONER, 5)
def arrange(s: State) -> None:
    casting.refill(s, casting.dealt_as(s, ANY_DEMON), ANY_TOWNSFOLK)
    casting.rebalance(s, NONE)


@declare.night(SUMMONER, first=22, other=32.5, when=ONCE, silent=True)
def give_bluffs(s: State, use: Use) -> None:
    if not has(s.proxied, use) and not jinxes.granted(s, ALCHEMIST, use):
        brief_demon(s, owner(s, use), 0, fresh_bluffs(s, snitch.BLUFFS))


@on.vacancy(SUMMONER)
def plays_on(s: State, use: Use) -> bool:
    real = (
        use != LOT
        and not has(s.hollow & ~s.suspended, use)
        and (has(s.proxied, use) or not has(s.drunkards, owner(s, use)))
    )
    return s.memory[use] == _FAILED or (real and present(s, use) and not s.memory[use])


@on.own_death(SUMMONER)
def on_own_death(s: State, use: Use) -> None:
    real = not has(s.hollow, use) and not has(s.drunkards, owner(s, use))
    if real and not s.memory[use] and not living_demons(s) and jinxes.granted(s, ALCHEMIST, use):
        s.memory[use] = _FAILED
        declare_winner(s, EVIL)


@rule
def leave_to_the_storyteller(s: State, seat: Seat) -> None:
    """An Engineer is about to change this seat."""
    waiting = character_of(s, seat) == SUMMONER and has(s.alive, seat) and not s.memory[seat]
    if jinxes.applies(s, ENGINEER, waiting and uses.room(s) > 1):
        uses.appropriate(s, seat, SUMMONER)


@rule
def _seat_typhon(s: State, seat: Seat) -> Seat:
    """Move it beside a Minion if need be, and make its other neighbour one."""
    minions, legal = seats_of(s, ANY_MINION), 0
    for each in range(s.players):
        legal |= 1 << each if recasting.beside(s, each) & minions else 0
    if legal and not has(legal, seat):
        seat = recasting.changed_seat(s, legal, ~minions)
    others_beside = recasting.beside(s, seat) & ~minions & ~seats_of(s, ANY_DEMON)
    if count_bits(others_beside) == 1 and casting.vacant(s, ANY_MINION):
        uses.set_team(s, lowest_bit(others_beside), EVIL)
        recasting.recast_freely(s, lowest_bit(others_beside), ANY_MINION)
    return seat


@rule
def _summon(s: State, use: Use, seat: Seat, demon: CharacterId) -> None:
    if not casting.may_enter(s, demon):
        legal = casting.vacant(s, ANY_DEMON)
        if not legal:
            return
        demon = choices.choose_character(s, kinds.NEW_CHARACTER, legal, 0)
    if jinxes.names(s, TYPHON, demon):
        seat = _seat_typhon(s, seat)
    rivals = living_demons(s) & ~(1 << seat)
    uses.set_team(s, seat, EVIL)
    recasting.recast(s, seat, demon)
    if not has(s.alive, seat) and jinxes.names(s, ZOMBUUL, demon):
        effects.place(s, seat, FEIGNING, 1 << seat, FOR_GOOD)
        s.feigning, s.spent = s.feigning | 1 << seat, s.spent | 1 << seat
    if rivals and has(living_demons(s), seat):
        for place in range(len(RIVAL_MAKERS)):
            jinxes.on_script(s, RIVAL_MAKERS[place])
        pithag.decide_deaths(s, use, seat, BY_ABILITY + SUMMONER)
    legion.spread(s, demon, LEGION)
    marionette.follow(s, seat, marionette.SUMMONER)


@rule
def _summon_anywhere(s: State, use: Use, demon: CharacterId) -> None:
    _summon(s, use, recasting.changed_seat(s, s.alive, seats_of(s, ANY_MINION)), demon)


@rule
def _is_due(s: State, use: Use) -> bool:
    return not s.memory[use] and (s.day >= _NIGHT or use == LOT)


@rule
def _is_blind(s: State, use: Use) -> bool:
    hidden = bit_of(s.plan, jinxes.other(POPPY_GROWER)) != 0 and jinxes.working(s, POPPY_GROWER)
    return hidden or (
        bit_of(s.plan, jinxes.other(ALCHEMIST)) != 0 and jinxes.granted(s, ALCHEMIST, use)
    )


@rule
def may_be_early(s: State, use: Use) -> bool:
    return s.day == _NIGHT - 1 and use != LOT and not has(s.proxied, use) and not _is_blind(s, use)


@rule
def chooses_a_seat(s: State, use: Use) -> bool:
    return _is_due(s, use) and not _is_blind(s, use)


@declare.night(SUMMONER, RITE, other=33, wakes=chooses_a_seat)
def act(s: State, use: Use, seat: Seat, demon: CharacterId) -> None:
    if not fails(s, use):
        s.memory[use] = _DONE
        _summon(s, use, seat, demon)


@declare.night(SUMMONER, EARLY_RITE, other=32.9, wakes=may_be_early)
def act_early(s: State, use: Use, seat: Seat) -> None:
    if seat != NONE:
        jinxes.applies(s, PUKKA, sober(s, use))
        act(s, use, seat, jinxes.other(PUKKA))


@rule
def chooses_no_seat(s: State, use: Use) -> bool:
    return _is_due(s, use) and _is_blind(s, use)


@declare.night(SUMMONER, BLIND_RITE, other=33.1, wakes=chooses_no_seat)
def act_blindly(s: State, use: Use, demon: CharacterId) -> None:
    if not fails(s, use):
        s.memory[use] = _DONE
        _summon_anywhere(s, use, demon)


@declare.night(SUMMONER, other=33.2, when=ALWAYS, silent=True, wakes=_is_due)
def miss(s: State, use: Use) -> None:
    """Its night has passed, and it has summoned nothing."""
    seat, legal = owner(s, use), casting.vacant(s, ANY_DEMON)
    plied = has(effects.marked_by(s, working_uses(s, jinxes.other(COURTIER)), DRUNK), seat)

    stopped = plays_on(s, use) and (
        jinxes.applies(s, COURTIER, plied) or jinxes.applies(s, PREACHER, has(s.suspended, use))
    )
    s.memory[use], s.unsettled = _DONE, 1
    if stopped and legal:
        _summon_anywhere(s, use, choices.choose_character(s, kinds.PROXY_CHARACTER, legal, 0))


meaning.renews(SUMMONER, ANY_EVIL, needs_death=False)
meaning.kills_by_night(SUMMONER)
meaning.loosens_setup(SUMMONER)
