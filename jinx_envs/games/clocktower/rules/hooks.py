"""Where the game calls the characters: one flat chain for each occasion.

Each call names a *use*, so a lot runs the same function as the character that it copies.
"""

from jinx_envs.engine import has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.bad_moon_rising import chambermaid
from jinx_envs.games.clocktower.characters.experimental import (
    balloonist,
    fearmonger,
    fisherman,
    harpy,
    highpriestess,
    lleech,
    noble,
    pixie,
    politician,
    puzzlemaster,
    xaan,
)
from jinx_envs.games.clocktower.characters.sects_and_violets import (
    artist,
    barber,
    dreamer,
    nodashii,
    seamstress,
    snakecharmer,
    sweetheart,
    towncrier,
    witch,
)
from jinx_envs.games.clocktower.characters.trouble_brewing import (
    baron,
    butler,
    chef,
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
    spy,
    undertaker,
    virgin,
    washerwoman,
)
from jinx_envs.games.clocktower.mechanics.grimoire import present, targets
from jinx_envs.games.clocktower.model.state import State


@rule
def outsider_counts(usual: int, possible: int, dealt: int) -> int:
    """The numbers of Outsiders that the evil characters dealt allow, as a bit set."""
    if has(dealt, cast.XAAN):
        return possible
    if has(dealt, cast.BARON):
        return 1 << baron.outsiders(usual, possible)
    return 1 << usual


@rule
def on_arrival(s: State, use: int) -> None:
    if s.ability[use] == cast.FORTUNE_TELLER:
        fortuneteller.draw_red_herring(s, use)
    elif s.ability[use] == cast.PUZZLEMASTER:
        puzzlemaster.choose_drunk(s, use)


@rule
def victims(s: State, use: int) -> int:
    """Whom one of the `IMPAIRING` abilities keeps drunk or poisoned, if it is sober."""
    ability = s.ability[use]
    if not present(s, use) and ability != cast.PUZZLEMASTER:
        return 0
    if ability == cast.XAAN:
        return xaan.victims(s, use)
    if ability == cast.NO_DASHII:
        return nodashii.victims(s, use)
    if ability == cast.LLEECH:
        return lleech.victims(s, use)
    return targets(s, 1 << use)


@rule
def actors(s: State, step: int, copies: int) -> int:
    """The uses that a night step concerns."""
    if step == cast.BARBER:
        return barber.offered_to(s, copies)
    return s.users[topics.SOURCE[step]] & copies


@rule
def wakes(s: State, step: int, use: int) -> bool:
    if step == cast.RAVENKEEPER:
        return ravenkeeper.wakes(s, use)
    if step == cast.BARBER:
        return True
    if step == topics.LLEECH_HOST:
        return present(s, use) and has(s.fresh, use)
    if not present(s, use) or has(s.resting, use):
        return False
    if step == cast.SEAMSTRESS:
        return seamstress.wakes(s, use)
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
    elif step == cast.NOBLE:
        noble.act(s, use)
    elif step == cast.PIXIE:
        pixie.act(s, use)
    elif step == cast.HIGH_PRIESTESS:
        highpriestess.act(s, use)
    elif step == cast.BALLOONIST:
        balloonist.act(s, use)
    elif step == cast.CHAMBERMAID:
        chambermaid.act(s, use, a, b)
    elif step == cast.TOWN_CRIER:
        towncrier.act(s, use)
    elif step == cast.SEAMSTRESS:
        seamstress.act(s, use, a, b)
    elif step == cast.BARBER:
        barber.act(s, use, a, b)
    elif step == cast.HARPY:
        harpy.act(s, use, a, b)
    elif step == cast.FEARMONGER:
        fearmonger.act(s, use, a)
    elif step == cast.XAAN:
        xaan.act(s, use)
    elif step == cast.NO_DASHII:
        nodashii.act(s, use, a)
    elif step == cast.LLEECH:
        lleech.act(s, use, a)
    elif step == topics.LLEECH_HOST:
        lleech.take_host(s, use, a)


@rule
def by_day(s: State, topic: int, use: int, a: int, b: int) -> None:
    """Answer a private question."""
    if topic == cast.FISHERMAN:
        fisherman.answer(s, use)
    elif topic == cast.PUZZLEMASTER:
        puzzlemaster.answer(s, use, a)
    else:
        artist.answer(s, use, topic, a, b)


@rule
def on_nomination(s: State, nominator: int, nominee: int) -> bool:
    """Whether the nominator is executed on the spot."""
    if has(s.plan.script | s.plan.lots, cast.TOWN_CRIER):
        towncrier.on_nomination(s, nominator)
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
    elif ability == cast.BARBER and worked:
        barber.on_death(s, use)


@rule
def on_any_death(s: State, seat: int) -> None:
    pixie.on_any_death(s, seat)


@rule
def undying(s: State) -> int:
    """The seats that nothing can kill."""
    return lleech.tied_to(s, s.alive)


@rule
def dragged_down(s: State) -> int:
    """The seats that cannot outlive someone who is dead."""
    return lleech.tied_to(s, ~s.alive)


@rule
def at_dawn(s: State) -> None:
    fearmonger.at_dawn(s)


@rule
def at_close(s: State) -> bool:
    """Do one thing that is due when nominations close. False when nothing is left."""
    return harpy.judge_madness(s)


@rule
def on_execution(s: State, nominator: int, seat: int) -> None:
    fearmonger.on_execution(s, nominator, seat)


@rule
def at_end(s: State) -> None:
    politician.at_end(s)


@rule
def at_dusk(s: State) -> None:
    mayor.at_dusk(s)
