"""Where the game calls the characters: one flat chain for each occasion.

Each call names a *use*, so a lot runs the same function as the character that it copies.
"""

from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters import (
    artist,
    baron,
    butler,
    chef,
    dreamer,
    empath,
    fortuneteller,
    imp,
    investigator,
    librarian,
    mayor,
    monk,
    poisoner,
    ravenkeeper,
    saint,
    scarletwoman,
    snakecharmer,
    spy,
    sweetheart,
    undertaker,
    virgin,
    washerwoman,
    witch,
)
from jinx_envs.games.clocktower.grimoire import present, targets
from jinx_envs.games.clocktower.state import State


@rule
def outsider_counts(usual: int, possible: int, dealt: int) -> int:
    """The numbers of Outsiders that the evil characters dealt allow, as a bit set."""
    if has(dealt, cast.BARON):
        return 1 << baron.outsiders(usual, possible)
    return 1 << usual


@rule
def on_arrival(s: State, use: int) -> None:
    if s.ability[use] == cast.FORTUNE_TELLER:
        fortuneteller.draw_red_herring(s, use)


@rule
def victims(s: State, use: int) -> int:
    """Whom one of the `IMPAIRING` abilities keeps drunk or poisoned, if it works."""
    return targets(s, 1 << use)


@rule
def wakes(s: State, step: int, use: int) -> bool:
    if step == cast.RAVENKEEPER:
        return ravenkeeper.wakes(s, use)
    if not present(s, use) or has(s.resting, use):
        return False
    if step == cast.UNDERTAKER:
        return undertaker.wakes(s)
    if step == cast.WITCH:
        return witch.in_force(s)
    return has(s.fresh, use) or not has(cast.ONCE, s.ability[use])


@rule
def at_night(s: State, step: int, use: int, a: int, b: int) -> None:
    """Run a use that woke, with the seats that it chose."""
    if step == cast.WASHERWOMAN:
        washerwoman.act(s, use)
    elif step == cast.LIBRARIAN:
        librarian.act(s, use)
    elif step == cast.INVESTIGATOR:
        investigator.act(s, use)
    elif step == cast.CHEF:
        chef.act(s, use)
    elif step == cast.EMPATH:
        empath.act(s, use)
    elif step == cast.FORTUNE_TELLER:
        fortuneteller.act(s, use, a, b)
    elif step == cast.UNDERTAKER:
        undertaker.act(s, use)
    elif step == cast.MONK:
        monk.act(s, use, a)
    elif step == cast.RAVENKEEPER:
        ravenkeeper.act(s, use, a)
    elif step == cast.BUTLER:
        butler.act(s, use, a)
    elif step == cast.POISONER:
        poisoner.act(s, use, a)
    elif step == cast.SPY:
        spy.act(s, use)
    elif step == cast.IMP:
        imp.act(s, use, a)
    elif step == cast.SNAKE_CHARMER:
        snakecharmer.act(s, use, a)
    elif step == cast.DREAMER:
        dreamer.act(s, use, a)
    elif step == cast.WITCH:
        witch.act(s, use, a)


@rule
def by_day(s: State, topic: int, use: int, a: int, b: int) -> None:
    """Answer a private question."""
    artist.answer(s, use, topic, a, b)


@rule
def on_nomination(s: State, nominator: int, nominee: int) -> bool:
    """Whether the nominator is executed on the spot."""
    if virgin.executes(s, nominator, nominee):
        return True
    witch.on_nomination(s, nominator)
    return False


@rule
def next_demon(s: State, alive_before: int) -> int:
    """Who takes over from a Demon that has just died, or NONE."""
    seat = scarletwoman.successor(s, alive_before)
    return imp.heir(s) if seat == NONE else seat


@rule
def on_death(s: State, use: int, worked: bool) -> None:
    """Run a use whose owner has just died. `worked` is from the moment before."""
    ability = s.ability[use]
    if ability == cast.RAVENKEEPER:
        ravenkeeper.on_death(s, use)
    elif ability == cast.SAINT and worked:
        saint.on_death(s, use)
    elif ability == cast.SWEETHEART and worked:
        sweetheart.on_death(s)


@rule
def at_dusk(s: State) -> None:
    mayor.at_dusk(s)
