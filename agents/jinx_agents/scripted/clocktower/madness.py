"""What a seat has to say, or must not, because of a Cerenovus, an Evil Twin or being the Mutant."""

from jinx_agents.scripted.clocktower import mind
from jinx_agents.scripted.clocktower.mind import Mind, on_script, part, whole
from jinx_agents.scripted.clocktower.weights import favour, favour_character
from jinx_envs.engine import Floats, count_bits, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.view import observation as o


@rule
def obey(m: Mind, seen: Floats, out: Floats) -> bool:
    """Claim as a Cerenovus demands, and then keep quiet for the day. The dead need not."""
    role = mind.last_night(m, seen, topics.CERENOVUS_MADNESS)
    if role == NONE or not has(m.alive, 0):
        return False
    if whole(seen, m.at[o.ROUND]) == 1:
        favour_character(m, out, events.CLAIM, role, 1.0)
    else:
        favour(m, out, events.PASS, 0, 1.0)
    return True


@rule
def hides(m: Mind) -> bool:
    """Whether it must pass for a Townsfolk."""
    if m.character == cast.HERETIC:  # until no night is left in which the Demon might kill itself
        return count_bits(m.alive) > 3
    return m.character in (cast.MUTANT, cast.DAMSEL) and has(m.alive, 0)


@rule
def has_unmasked(m: Mind, seat: int) -> bool:
    """Whether a seat's claim withdraws the reports that it made in hiding."""
    return bool(m.claim[seat] == cast.HERETIC or m.claim[seat] == cast.DAMSEL)


@rule
def muddles_claims(m: Mind) -> bool:
    """Whether a good seat may have to claim what it is not."""
    hiders = on_script(m, cast.MUTANT) or on_script(m, cast.DAMSEL) or on_script(m, cast.HERETIC)
    return hiders or on_script(m, cast.CERENOVUS)


@rule
def may_share(character: int) -> bool:
    """Whether several honest seats may claim a character."""
    return character == cast.VILLAGE_IDIOT or character == cast.FARMER


@rule
def twin(m: Mind, seen: Floats, column: int) -> int:
    """As the Evil Twin, its twin's seat (`mind.A`) or character (`mind.B`); else NONE."""
    for place in range(o.CLUES if m.character == cast.EVIL_TWIN else 0):
        if part(seen, mind.clue_at(m, place), mind.TOPIC) == topics.EVIL_TWIN:
            return part(seen, mind.clue_at(m, place), column)
    return NONE


@rule
def twin_to_name(m: Mind, seen: Floats) -> int:
    """The twin that it has yet to denounce, or NONE. Each does, so the words favour neither."""
    said = mind.recall(seen, mind.report_at(m, 0, 0), o.REPORTS, topics.EVIL_TWIN_SIBLING, 0)
    told = mind.recall(seen, mind.clue_at(m, 0), o.CLUES, topics.EVIL_TWIN_SIBLING, 0)
    seat = twin(m, seen, mind.A) if m.evil else told
    return NONE if said == seat or m.rank[topics.EVIL_TWIN_SIBLING] == NONE else seat
