"""A lot's card. A summary speaks of a whole game, but a buyer has the ability for one night."""

import re

from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.terms import CharacterId

_NIGHTS = "Every night|From the second night|On its first night|On one night of its choosing"
_REWORDINGS = (
    (rf"^({_NIGHTS})(, from the second,)? it\b", "Tonight the buyer"),
    (r"^(Once a day|Once each day|On its first day) it\b", "Today the buyer"),
    (r"^On the night that it dies, it\b", "If the buyer dies tonight, it"),
    (r"^On the night after an execution kills, it\b", "If an execution kills today, the buyer"),
    (r"^By day it\b", "Today the buyer"),
    (r"^Once a day, ", "Today, "),
    (r"^On its first night\b", "Tonight"),
    (r"\. Once each day\b", ". Today"),
    (r" once a day\b", " once"),
    (r"^It\b", "The buyer"),
    (r"^Its\b", "The buyer's"),
    (r" (each|every) night\b", " tonight"),
    (r", never the same one twice running", ""),
)


def lot_card(ability: CharacterId) -> str:
    """What the buyer gets, and when."""
    character = catalogue.CHARACTERS[ability]
    if character.as_lot:
        return character.as_lot
    words = character.summary
    for pattern, instead in _REWORDINGS:
        words = re.sub(pattern, instead, words)
    if not words.startswith("Tonight") and _is_used_by_day(ability):
        return f"{words} Use it after the sale, while nominations are open. It is gone at dawn."
    if words.startswith("Tonight"):
        return f"{words} It is for this one night."
    return f"{words} The buyer has this ability from the sale until dawn."


def _is_used_by_day(ability: CharacterId) -> bool:
    topics = (row for row in catalogue.TOPICS.values() if row.source == ability)
    return catalogue.CHARACTERS[ability].id == "slayer" or any(
        row.by_day or row.per_day for row in topics
    )
