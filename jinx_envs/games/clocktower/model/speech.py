"""The topics that come from no ability: plain statements, evil's briefing, and a bid."""

from jinx_envs.games.clocktower.model import declare, parts
from jinx_envs.games.clocktower.model.terms import NONE, TopicId


def _topic(number: int, name: str, form: str, says: str, leans: int = parts.NEUTRAL) -> TopicId:
    return declare.topic(NONE, form, says, number=number, name=name, leans=leans)


# Said in a single step, and about the present.
CLAIM = _topic(48, "claim", "character", "I am the {0}")
SUSPECT = _topic(49, "suspect", "seat", "I suspect {0}", parts.AGAINST)
TRUST = _topic(50, "trust", "seat", "I trust {0}", parts.FOR)
PROMISE = _topic(51, "promise bid", "number", "I will bid {0}")
STATEMENTS = (CLAIM, SUSPECT, TRUST, PROMISE)

MY_DEMON = _topic(52, "demon", "seat", "{0} is the Demon", parts.AGAINST)
MY_MINION = _topic(53, "minion", "seat", "{0} is a Minion", parts.AGAINST)
BLUFF = _topic(54, "bluff", "good", "the {0} is not in play, so is safe to claim")
MY_BID = _topic(71, "bid", "number answer", "did my bid of {0} win? {1}")
