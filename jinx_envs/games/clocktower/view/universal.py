"""Clocktower's layout and actions for every player count and script.

Characters and topics go by their numbers in the catalogue, with room for all that may come. Each
clue, report and declaration is a statement, whose parts are sorted by what they name.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from jinx_envs.engine import Field, Floats
from jinx_envs.engine.universal import (
    PAIR,
    SEAT,
    STATEMENT,
    Named,
    Universal,
    category,
    one_hot_place,
)
from jinx_envs.games.clocktower.model import catalogue, events, parts
from jinx_envs.games.clocktower.model.terms import (
    GOLD,
    MAX_TOPICS,
    OFFICIAL,
    SEATS,
    members_of,
)
from jinx_envs.games.clocktower.model.views import DECLARATIONS
from jinx_envs.games.clocktower.view.actions import SEAT_VERBS
from jinx_envs.games.clocktower.view.observation import CLUES, DECLARED_ROW, REPORTS, ROW, UNIT

# These fix the shape of stored weights, so each leaves room to spare.
PROMPTS, MARKS, WORDS, NUMBERS, AGES = 24, 24, 32, 52, 6
ORIGINS = ("draft", "clue", "clue by lot", "report", "whisper", "declaration")
_DRAFT, _CLUE, _, _REPORT, _, _DECLARATION = range(1, len(ORIGINS) + 1)
_COUNTS = {"day": NUMBERS, "round": 8, "gold": GOLD, "last_bid": GOLD, "votes": SEATS, "top": SEATS}
_SEAT_FLAGS = (
    *("dead", "vote_spent", "died_at_night", "executed", "has_shot", "told_demon", "told_minion"),
    *("seems_evil", "seems_good", "nominee", "has_voted", "voted_yes", "block", "nominators"),
    "nominees",
)
_PART_FIELDS = {
    "named_seats": (parts.SEAT, parts.PLACE),
    "named_numbers": (parts.NUMBER, parts.COUNT, parts.ANSWER),
    "named_words": (parts.MARK, parts.ADVICE),
    "named_characters": tuple(range(parts.FIRST_CHARACTER_PART, len(parts.PART_NAMES))),
}


def _padded(names: dict[int, str], room: int) -> list[str]:
    return [names.get(number, f"spare {number}") for number in range(room)]


def _look_up(column: NDArray[np.int64], categories: Floats) -> NDArray[np.int64]:
    """A catalogue's column by category. None reads its spare last entry."""
    return column.take(categories.astype(np.intp) - 1, axis=0, mode="wrap")


class ClocktowerUniversal(Universal):
    max_seats = SEATS
    free = ("players", "script", "auction", "auction_timing", "lots", "talk_rounds", "max_days")

    def fields(self) -> list[Field]:
        homebrew = [each for each in self.game.setup.abilities if each >= OFFICIAL]
        if homebrew:
            raise ValueError(
                "the universal encoding has places only for the official characters, and not for "
                f"the {catalogue.CHARACTERS[homebrew[0]].name}; use the game's own observation"
            )
        return [*self._table_fields(), *self._seat_fields(), *self._statement_fields()]

    def _table_fields(self) -> list[Field]:
        return [
            Field("script", (OFFICIAL,), "the characters that may be dealt"),
            Field("for_sale", (OFFICIAL,), "the abilities that may be sold"),
            Field("late", (1,), "whether the lot is named after talk"),
            category("talk_rounds", (1,), "rounds of talk in a day", 8),
            category("prompt", (1,), "what the seat is asked for", PROMPTS),
            category("subject", (1,), "the topic that it is choosing for", MAX_TOPICS),
            category("character", (1,), "the character that it was shown", OFFICIAL),
            category("type", (1,), "that character's type", 4),
            category("lot", (1,), "today's lot", OFFICIAL),
            category("alive", (1,), "how many are not known to be dead", SEATS),
            Field("not_in_play", (OFFICIAL,), "the Demon's bluffs"),
            Field("feared", (1,), "whether the Fearmonger made a new pick last night"),
            *self.widened("by_lot", "phase", "evil", "holding"),
            *(category(f.name, (1,), f.meaning, _COUNTS[f.name]) for f in self.widened(*_COUNTS)),
        ]

    def _seat_fields(self) -> list[Field]:
        each, pairs = (self.seats,), (self.seats, self.seats)
        return [
            *self.widened(*_SEAT_FLAGS, per=SEAT),
            Field("marks", (*each, MARKS), "the marks in the last Grimoire that it saw", per=SEAT),
            category("grimoire", (*each, 2), "the true and shown ones there", OFFICIAL, SEAT),
            category("died_on", each, "the day or night on which each seat died", NUMBERS, SEAT),
            category("promised", each, "the bid that it promised today, plus 1", GOLD + 1, SEAT),
            category("claim", each, "its latest claim", OFFICIAL, SEAT),
            category("claimed_type", each, "that character's type", 4, SEAT),
            Field("claims_mine", each, "whether that is the observer's character", per=SEAT),
            Field("claims_bluff", each, "whether it is one of the Demon's bluffs", per=SEAT),
            Field("listener", each, "whom the observer is about to whisper to", per=SEAT),
            *self.widened("accuses", "vouches", "nominated", "voted", "whispers", per=PAIR),
            Field("same_claim", pairs, "two seats that claim one character", per=PAIR),
            Field("next_alive", pairs, "each seat's next living one, clockwise", per=PAIR),
        ]

    def _statement_fields(self) -> list[Field]:
        each = (1 + CLUES + self.seats * (REPORTS + DECLARATIONS),)
        by_part = (*each, parts.MAX_PARTS)
        fields = [
            category("origin", each, ", ".join(ORIGINS), len(ORIGINS)),
            category("speaker", each, "whose it is", SEATS)._replace(points=True),
            category("order", each, "its place among that seat's, newest first", CLUES),
            category("topic", each, "its topic", MAX_TOPICS),
            category("date", each, "the day that it speaks of", NUMBERS),
            category("age", each, "days since then, plus 1; the last is any more", AGES),
            category("named_seats", by_part, "its parts that are seats", SEATS)._replace(
                points=True
            ),
            category("named_numbers", by_part, "numbers and answers, plus 1", NUMBERS),
            category("named_words", by_part, "marks and advice", WORDS),
            category("named_characters", by_part, "characters", OFFICIAL),
            Field("fits_claim", by_part, "whether that seat claims a character that it names"),
            Field("in_character", each, "whether it comes from the ability its speaker claims"),
        ]
        return [field._replace(per=STATEMENT) for field in fields]

    def name_actions(self, around: Sequence[str]) -> list[str]:
        named = {number: each.name.lower() for number, each in catalogue.CHARACTERS.items()}
        topics = _padded(
            {number: each.name for number, each in catalogue.TOPICS.items()}, MAX_TOPICS
        )
        objects: dict[int, Sequence[object]] = {
            **dict.fromkeys((events.PASS, events.NO, events.YES), ("",)),
            **dict.fromkeys(members_of(SEAT_VERBS), around),
            **dict.fromkeys((events.NAME, events.CLAIM), _padded(named, OFFICIAL)),
            **dict.fromkeys((events.BID, events.PROMISE), range(GOLD + 1)),
            **dict.fromkeys((events.REPORT, events.ASK, events.DECLARE), topics),
            events.NUMBER: range(NUMBERS),
            events.WORD: _padded(dict(enumerate(parts.WORDS)), WORDS),
            events.SHARE: [f"clue {place + 1}" for place in range(CLUES)],
        }
        return [
            f"{verb} {thing}".strip()
            for number, verb in enumerate(events.VERBS)
            for thing in objects[number]
        ]

    def fill(self, seen: Named, out: Named) -> None:
        self._fill_table(seen, out)
        self._fill_seats(seen, out)
        self._fill_statements(seen, out)

    def _fill_table(self, seen: Named, out: Named) -> None:
        setup, options = self.game.setup, self.game.options
        out["script"][:, list(setup.script)] = out["for_sale"][:, list(setup.lots)] = 1
        out["late"][:], out["talk_rounds"][:] = (
            options.auction_timing == "late",
            options.talk_rounds,
        )
        out["not_in_play"][:, list(setup.script)] = seen["bluffs"]
        names = {"prompt": None, "subject": setup.subjects, "character": setup.script}
        for name, numbers in (names | {"lot": setup.lots}).items():
            out[name][:, 0] = one_hot_place(seen[name], numbers)
        out["type"][:] = _look_up(catalogue.TYPE_OF, out["character"]) + 1
        out["alive"][:, 0] = setup.players - seen["dead"].sum(axis=1)
        for name in _COUNTS:
            out[name][:] = seen[name] / UNIT

    def _fill_seats(self, seen: Named, out: Named) -> None:
        n, steps = self.game.players, np.arange(self.game.players)
        for name in ("grimoire", "died_on", "promised"):
            out[name][:, : seen[name].shape[1]] = seen[name] / UNIT
        out["claim"][:, :n] = claim = one_hot_place(seen["claims"], self.game.setup.script)
        out["claimed_type"][:, :n] = _look_up(catalogue.TYPE_OF, claim) + 1
        out["claims_mine"][:, :n] = (claim == out["character"]) & (claim > 0)
        out["claims_bluff"][:, :n] = np.einsum("rsc,rc->rs", seen["claims"], seen["bluffs"])
        out["listener"][:, :n] = seen["draft"][:, 3:] / UNIT == steps + 1
        apart = (steps - steps[:, None]) % n  # clockwise, from the row's seat to the column's
        alike = (claim[:, :, None] == claim[:, None]) & (claim[:, None] > 0)
        out["same_claim"][:, :n, :n] = alike & (apart > 0)
        living = (seen["dead"][:, None] == 0) & (apart > 0)
        nearest = np.where(living, apart, n).min(axis=2, keepdims=True)
        out["next_alive"][:, :n, :n] = apart == nearest

    @cached_property
    def _places(self) -> Floats:
        """For each row of statements that this table can fill, its origin, speaker and order."""
        rows = [(_DRAFT, 1, 1), *((_CLUE, 1, 1 + order) for order in range(CLUES))]
        for speaker in range(1, 1 + self.game.players):
            rows += [(_REPORT, speaker, 1 + order) for order in range(REPORTS)]
            rows += [(_DECLARATION, speaker, 1 + order) for order in range(DECLARATIONS)]
        return np.array(rows, np.float32)

    def _stored_statements(self, seen: Named, subject: Floats) -> Floats:
        """Those rows as the ordinary observation holds a clue."""
        count, n = len(subject), self.game.players
        rows = np.zeros((count, len(self._places), ROW), np.float32)
        rows[:, 0, :1], rows[:, 0, 2:5] = subject * UNIT, seen["draft"][:, :3]
        rows[:, 1 : 1 + CLUES] = seen["clues"]
        heard = rows[:, 1 + CLUES :].reshape(count, n, REPORTS + DECLARATIONS, ROW)
        heard[:, :, :REPORTS], heard[:, :, REPORTS:, :DECLARED_ROW] = (
            seen["reports"],
            seen.get("declared", 0),
        )
        return rows

    def _fill_statements(self, seen: Named, out: Named) -> None:
        stored = self._stored_statements(seen, out["subject"])
        at = row, place = np.nonzero(stored[:, :, 0])  # most are empty
        made = stored[at] / np.float32(UNIT)
        topic, date, values, aside = made[:, 0], made[:, 1], made[:, 2:5], made[:, 5]
        origin, speaker, order = self._places[place].T
        out["origin"][at], out["speaker"][at], out["order"][at] = origin + aside, speaker, order
        out["topic"][at], out["date"][at] = topic, date
        out["age"][at] = np.clip(out["day"][row, 0] - date + 1, 1, AGES) * (date > 0)
        forms = _look_up(catalogue.PARTS, topic)[:, : parts.MAX_PARTS]
        named = {name: values * np.isin(forms, kinds) for name, kinds in _PART_FIELDS.items()}
        for name, columns in named.items():
            out[name][at] = columns
        seats = named["named_seats"].astype(np.intp)
        claims = out["claim"][row[:, None], seats - 1] * (seats > 0)
        fits = claims[:, :, None] == named["named_characters"][:, None]
        out["fits_claim"][at] = fits.any(axis=2) & (claims > 0)
        source = _look_up(catalogue.SOURCE, topic) + 1
        out["in_character"][at] = (out["claim"][row, speaker.astype(np.intp) - 1] == source) * (
            source > 0
        )
