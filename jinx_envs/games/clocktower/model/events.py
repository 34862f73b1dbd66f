"""The kinds of event, and the words that their values use."""

PHASES = ("night", "talk", "auction", "nominations")
NIGHT, TALKING, BIDDING, NOMINATING = range(len(PHASES))

# What a seat can be asked for. The first five open a choice, and the rest continue one.
PROMPTS = (
    *("", "talk", "floor", "bid", "vote", "wake"),
    *("whisper", "seat", "character", "number", "answer", "word", "when"),
)
(
    NO_PROMPT, TO_TALK, TO_FLOOR, TO_BID, TO_VOTE, TO_WAKE,
    TO_WHISPER, TO_SEAT, TO_CHARACTER, TO_NUMBER, TO_ANSWER, TO_WORD, TO_WHEN,
) = range(len(PROMPTS))  # fmt: skip
PROMPT, SUBJECT, BY_LOT, SEATS, LIMIT, GIVEN, SUBJECT_PLACE = range(7)  # of `Views.asking`
# In the limit of a turn to talk or take the floor. Between them is a bit for each `ask` action,
# and then for each `declare`.
MAY_SHOOT, MAY_NOT_PASS = 1, 1 << 30

VERBS = (
    *("pass", "no", "yes", "choose", "name", "number", "word", "bid", "nominate", "shoot"),
    *("whisper", "claim", "suspect", "trust", "promise bid", "report", "share", "ask"),
    "declare",
)
(
    PASS, NO, YES, CHOOSE, NAME, NUMBER, WORD, BID, NOMINATE, SHOOT,
    WHISPER, CLAIM, SUSPECT, TRUST, PROMISE, REPORT, SHARE, ASK, DECLARE,
) = range(len(VERBS))  # fmt: skip

EVENTS: dict[int, str] = {}


def _event(description: str) -> int:
    EVENTS[len(EVENTS)] = description
    return len(EVENTS) - 1


# Told to everyone.
NIGHTFALL = _event("night night")
DAWN = _event("dawn day")
PHASE = _event("phase phase round")
DIED = _event("died seat at_night")
LOT = _event("lot ability")
SAID = _event("said seat topic date a b c")
HUDDLED = _event("huddled seat listener")
SHOT = _event("shot seat target")
NOMINATED = _event("nominated seat nominee")
VOTED = _event("voted seat nominee yes")
TALLIED = _event("tallied nominee votes block top")
EXECUTED = _event("executed seat")
ENDED = _event("ended winner")

# Told to `seat` alone, or for a whisper to its listener too.
TOKEN = _event("token seat character evil gold")
ASKED = _event("asked seat prompt topic by_lot seats limit")
CHOSE = _event("chose seat verb value")
LEARNT = _event("learnt seat topic date a b c")
LEARNT_BY_LOT = _event("learnt_by_lot seat topic date a b c")
GRIMOIRE = _event("grimoire seat about character shown marks")
SALE = _event("sale seat bid gold won")
WHISPERED = _event("whispered seat topic date a b c")

# For a spectator.
BECAME = _event("became seat character shown evil")
KILLED = _event("killed seat cause")

# Told to everyone, but only on some scripts.
FEARED = _event("feared")  # the Fearmonger has made a new pick
DECLARED = _event("declared seat topic date a b c")
REVIVED = _event("revived seat")

RAISED = _event("raised seat")  # for a spectator, at the moment that a seat returns to life


ANNOUNCED = _event("announced topic date a b c")  # by the Storyteller, as a clue for every seat
EMPOWERED = _event("empowered seat")  # while dead it nominates twice, and its vote counts twice
# Between these two, a vote is told only to its voter, and the tally only to a spectator.
HUSHED = _event("hushed nominee")
SEALED = _event("sealed nominee")  # a nomination is over, with no tally told

PROXIED = _event("proxied seat topic date a b c")  # for a spectator: the Storyteller's own choice


SITS = _event("sits seat")  # for a spectator: this seat alone now counts as a Demon that has none
