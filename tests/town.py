"""Tells a Clocktower story: seat the characters, make the choices that matter, and skip the rest.

    town = Town({0: "empath", 5: "imp"})
    town.to_night(2).choose(5, "imp", 1).to_day(2)
    assert town.dead == {1} and town.clues(0)[-1] == ("empath", 0)

Whoever is asked on the way does nothing of note: passes, bids 0, votes no, or at night picks
`town.idle`. A Demon that the story passes over attacks a corpse or a Soldier if there is one.
"""

import os

from jinx_envs import Table
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model import events
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.terms import GAINED, LOT

# The stories run on the plain rules, which need no compiling; the parity test ties the two.
COMPILED = os.environ.get("JINX_STORIES") == "compiled"
EVERYONE = [character.id for character in cast.CHARACTERS[: cast.CLASSIC]]
"""The classic characters. A script cannot hold the whole catalogue."""


def part_value(part, value):
    if part >= topics.FIRST_CHARACTER_PART:
        return cast.CHARACTERS[value].id
    return bool(value) if part == topics.ANSWER else value


def clue(event):
    topic = topics.TOPICS[event["topic"]]
    return (topic.name, *(part_value(p, event[key]) for p, key in zip(topic.parts, "abc")))  # noqa: B905


class Town:
    """Seats that are not named hold `filler`. `presets` are the Storyteller's first answers.

    The script is the classic characters, with any that are seated or listed in `also`.
    """

    def __init__(
        self, seats, players=7, filler="soldier", presets=None, seed=0, also=(), **options
    ):
        script = list(dict.fromkeys([*EVERYONE, *seats.values(), filler, *also]))
        options = {"script": script, "talk_rounds": 1, **options}
        options.setdefault("auction", "lots" in options)
        names = [f"p{seat}" for seat in range(players)]
        self.table = Table("clocktower", players=players, compiled=COMPILED, names=names, **options)
        seating = [seats.get(seat, filler) for seat in range(players)]
        self.idle = next((seat for seat in range(players) if seat not in seats), 0)
        self.table.reset(seed, {"free_seating": seating, **(presets or {})})

    @classmethod
    def dealt(cls, script, players=7, seed=0, **presets):
        """A town that is dealt by the rules of set-up, from a script given as one string of ids."""
        town, names = cls.__new__(cls), [f"p{seat}" for seat in range(players)]
        options = {"script": script.split(), "talk_rounds": 1, "auction": False}
        town.table = Table("clocktower", players=players, compiled=COMPILED, names=names, **options)
        town.table.reset(seed, presets)
        town.idle = 0
        return town

    @property
    def s(self):
        return self.table.true_state

    def seats(self, bits):
        return {seat for seat in range(self.s.players) if bits >> seat & 1}

    @property
    def dead(self):
        return self.seats(~self.s.alive)

    @property
    def winner(self):
        return None if self.s.winner < 0 else ("good", "evil")[self.s.winner]

    def character(self, seat):
        return cast.CHARACTERS[self.s.character[seat]].id

    @property
    def cast(self):
        return [self.character(seat) for seat in range(self.s.players)]

    def of_type(self, kind):
        return [
            seat for seat in range(self.s.players) if cast.TYPE_OF[self.s.character[seat]] == kind
        ]

    def gained(self, seat):
        """The abilities that a seat holds beside its own, and that are not hollow."""
        s = self.s
        uses = (use for use in range(GAINED, LOT) if not (s.hollow | s.proxied) >> use & 1)
        return {
            cast.CHARACTERS[s.ability[u]].id
            for u in uses
            if s.ability[u] >= 0 and s.owner[u] == seat
        }

    @property
    def evil(self):
        return self.seats(self.s.evil)

    @property
    def impaired(self):
        return self.seats(self.s.impaired)

    def events(self, seat, *kinds):
        return [event for event in self.table.history(seat) if event.kind in kinds]

    def clues(self, seat):
        """All that a seat has learnt or chosen, such as ("washerwoman", 2, 5, "monk")."""
        return [clue(event) for event in self.events(seat, "learnt", "learnt_by_lot")]

    def told(self, seat, topic):
        """The parts of each clue of one topic that a seat has had, announcements included."""
        heard = map(clue, self.events(seat, "learnt", "learnt_by_lot", "announced"))
        return [tuple(parts) for name, *parts in heard if name == topic]

    def woken(self, seat):
        """The night and the topic of each time that a seat was woken to choose."""
        night, found = 0, []
        for event in self.events(seat, "night", "asked"):
            night = event["night"] if event.kind == "night" else night
            if event.kind == "asked" and event["prompt"] == events.TO_WAKE:
                found.append((night, topics.TOPICS[event["topic"]].name))
        return found

    def offered(self, kind):
        """The legal answers at each time that the Storyteller made this kind of choice."""
        return [
            {self.table.game.decode_answer(kind, answer) for answer in legal}
            for number, legal, _ in self.table.chances()
            if self.table.game.chances[number] == kind
        ]

    def preset(self, **answers):
        self.table.preset(**answers)
        return self

    def prompt(self, seat):
        """What a seat is being asked, as (prompt, topic or None), or None."""
        if seat not in self.table.owing:
            return None
        prompt, topic = self.s.views.asking[seat][:2]
        return events.PROMPTS[prompt], topics.TOPICS[topic].name if topic >= 0 else None

    def legal(self, seat):
        names = self.table.game.named_actions(seat, self.table.names)
        return {names[action] for action in self.table.observe(seat)[1].nonzero()[0]}

    def play(self, seat, *actions):
        """Play actions by name. Others who owe a decision first do nothing of note."""
        for words in actions:
            self.until(lambda: self.prompt(seat))
            self.table.play(seat, self.table.game.parse_action(seat, words, self.table.names))
        return self

    def skip(self, seat):
        legal = self.legal(seat)
        picks = [f"choose p{each}" for each in (self.idle, *sorted(self.dead))]
        if self.prompt(seat)[1] in {
            each.name.lower() for each in cast.CHARACTERS if each.type == 3
        }:
            picks.reverse()
        self.play(
            seat, next(w for w in ("pass", "bid 0", "no", *picks, *sorted(legal)) if w in legal)
        )

    def until(self, reached):
        while not reached():
            assert not self.table.over, "the game ended before the story got there"
            self.skip(self.table.seat)
        return self

    def to_prompt(self, seat, prompt, topic=None):
        return self.until(lambda: self.prompt(seat) == (prompt, topic))

    def to_night(self, night):
        """Play on to the first decision of that night or, if it has none, of the day after."""
        return self.until(lambda: self.s.day >= night or self.table.over)

    def to_day(self, day):
        return self.until(lambda: (self.s.day, -self.s.night) >= (day, 0) or self.table.over)

    def choose(self, seat, ability, *targets):
        """The seat's next night choice for that ability, such as "fortune teller"."""
        self.to_prompt(seat, "wake", ability)
        return self.play(seat, *(f"choose p{target}" for target in targets))

    def pick(self, seat, topic, *actions):
        """The same, by actions of any kind: `pick(6, "pit-hag", "choose p1", "name imp")`."""
        return self.to_prompt(seat, "wake", topic).play(seat, *actions)

    def to_end(self):
        return self.until(lambda: self.table.over)

    def act(self, seat, prompt, *actions):
        self.to_prompt(seat, prompt)
        told = len(self.table.history(seat))
        self.play(seat, *actions)
        public = ("phase", "night", "shot", "nominated", "sale", "ended")
        return self.until(lambda: any(e.kind in public for e in self.table.history(seat)[told:]))

    def say(self, seat, *actions):
        return self.act(seat, "talk", *actions)

    def buy(self, seat, gold=1):
        """The seat is the next auction's only bidder."""
        return self.act(seat, "bid", f"bid {gold}")

    def shoot(self, seat, target):
        return self.act(seat, "floor", f"shoot p{target}")

    def declare(self, seat, topic, *parts):
        """Such as `declare(0, "juggler guess", "choose p5", "name imp")`, and let it be heard."""
        self.until(lambda: self.prompt(seat) and f"declare {topic}" in self.legal(seat))
        heard = len(self.events(seat, "declared"))
        self.play(seat, f"declare {topic}", *parts)
        return self.until(lambda: len(self.events(seat, "declared")) > heard)

    def nominate(self, seat, nominee, votes=None, plea="pass"):
        """With `votes`, the seats that vote yes, this also holds the vote."""
        self.act(seat, "floor", f"nominate p{nominee}")
        if self.s.plan.plea >= 0 and self.s.stage == g.DECLARE and self.s.resume == g.VOTE:
            self.play(nominee, plea)
        while votes is not None and self.table.owed and self.prompt(self.table.seat)[0] == "vote":
            self.play(self.table.seat, "yes" if self.table.seat in votes else "no")
        return self

    def execute(self, nominee, by=None, plea="pass"):
        """All the living who can vote for it, and the day ends."""
        day = self.to_prompt(self.idle if by is None else by, "floor").s.day
        self.nominate(self.idle if by is None else by, nominee, plea=plea)
        while self.table.owed and self.prompt(seat := self.table.seat)[0] == "vote":
            self.play(seat, "yes" if seat not in self.dead and "yes" in self.legal(seat) else "no")
        return self.to_night(day + 1)
