from jinx_envs.engine import all_seats, choose, has, rule
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.characters.experimental import magician
from jinx_envs.games.clocktower.characters.sects_and_violets import witch
from jinx_envs.games.clocktower.characters.trouble_brewing import butler, monk
from jinx_envs.games.clocktower.mechanics.grimoire import owners, sober, targets, team_of
from jinx_envs.games.clocktower.mechanics.messages import confide
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model.state import GAINED, LOT, State
from jinx_envs.games.clocktower.storyteller import choices as st

SUMMARY = (
    "Every night it is shown the Grimoire. Other abilities may take it for good, a Townsfolk or "
    "an Outsider."
)


@rule
def _bit(seats: int, seat: int, mark: int) -> int:
    return (seats >> seat & 1) << mark


@rule
def act(s: State, use: int) -> None:
    spy, everyone = s.owner[use], all_seats(s.players)
    one = other = st.ZERO
    if not sober(s, use):
        one = choose(s, st.IMPAIRED_GRIMOIRE, everyone | 1 << st.ZERO, st.ZERO)
    if one != st.ZERO:
        other = st.choose_among(s, st.IMPAIRED_GRIMOIRE, everyone & ~(1 << one), 0)
    visible = everyone if use == LOT else everyone & ~(1 << spy)  # never its own impairment
    holder = 0 if s.ability[LOT] == NONE else 1 << s.owner[LOT]
    gone = (0 if holder else 1 << LOT) | (1 << GAINED if s.ability[GAINED] == NONE else 0)
    spent = owners(s, s.spent & ~gone)
    herrings, masters = targets(s, s.users[cast.FORTUNE_TELLER]), 0
    protected, cursed, hidden = monk.protected(s), witch.cursed(s), magician.hidden_from_spy(s)
    s.informed |= 1 << spy
    for seat in range(s.players):
        masters |= butler.masters(s, seat)
    for seat in range(s.players):
        marks = 1 << (topics.IS_EVIL_MARK if team_of(s, seat) else topics.IS_GOOD)
        marks |= _bit(~s.alive, seat, topics.IS_DEAD)
        marks |= _bit(s.drunk & visible, seat, topics.IS_DRUNK)
        marks |= _bit(s.poisoned & visible, seat, topics.IS_POISONED)
        marks |= _bit(protected, seat, topics.IS_PROTECTED)
        marks |= _bit(cursed, seat, topics.IS_CURSED)
        marks |= _bit(masters, seat, topics.IS_MASTER)
        marks |= _bit(herrings, seat, topics.IS_RED_HERRING)
        marks |= _bit(spent, seat, topics.IS_SPENT)
        marks |= _bit(s.clue_seats, seat, topics.IS_CLUE)
        marks |= _bit(holder, seat, topics.IS_HOLDER)
        if has(hidden, seat):
            marks &= 1 << topics.IS_DEAD | 1 << topics.IS_HOLDER
            confide(s, events.GRIMOIRE, spy, seat, NONE, NONE, marks)
            continue
        token = other if seat == one else one if seat == other else seat
        confide(s, events.GRIMOIRE, spy, seat, s.character[token], s.ability[token], marks)
