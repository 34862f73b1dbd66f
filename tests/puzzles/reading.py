"""A puzzle's file, as what each player says that it learnt and what the town saw each day."""

import json
import re
from collections import defaultdict
from itertools import permutations
from typing import NamedTuple

from pages import ROOT

from jinx_envs.games.clocktower import cast

FOLDER = ROOT.parent / "shared" / "puzzles"

NOT_OF_THE_CLUE = {
    *("type", "name", "timing", "possibleActualRoles"),
    *(
        "voters",
        "nominators",
        "target",
        "killed",
        "nominator",
        "executed",
        "guesses",
        "chosen",
    ),  # public acts
    "knownEvilTwin",
    *("heardWidowCall", "learned", "confirmedByChosen", "died"),  # told to others, or seen by all
    "demon",  # a Snake Charmer that stays good has missed, or is poisoned
}
DEATHS = {"execution", "nightDeath", "slayerShot", "witchCurse", "nominationDeath"}
QUESTION = re.compile(r"(\w+)\.(role|type) (==|!=) `?([\w -]+)`?")


class Time(NamedTuple):
    number: int
    by_day: bool

    @classmethod
    def read(cls, text):
        phase, number = text.split("_")
        return cls(int(number), phase == "day")


FIRST_NIGHT = Time(1, False)


class Report(NamedTuple):
    """One clue as claimed. It is matched by its values alone, so a new character needs no code."""

    seat: int
    ability: str
    time: Time
    values: tuple  # players' names, characters' ids, numbers, "yes" and "no"; picks come first
    question: tuple = ()  # the actions that ask for it, by day


class Formulas(NamedTuple):
    """What a seat was told that our grammar cannot say. If it was sober, just one is true."""

    seat: int
    time: Time
    options: tuple


class Act(NamedTuple):
    seat: int
    words: tuple  # its actions
    voters: tuple | None = ()  # None for all the living


def published():
    return sorted(path for path in FOLDER.glob("*.json") if ".solutions" not in path.name)


def solutions(path):
    return json.loads(path.with_suffix(".solutions.json").read_text("utf-8"))["solutions"]


class Puzzle:
    def __init__(self, data):
        self.data, self.names = data, data["players"]
        self.script = [cast.plain_id(each) for each in data["script"]]
        self.constraints = [each["expression"] for each in data.get("constraints", ())]
        self.unique = data.get("uniqueCharacters", True)
        self.claimed = {}  # the character that each seat claims first
        self.reports, self.formulas = [], []
        self.denied = []  # reports of what a seat says that it was not told

        self.deaths = defaultdict(set)
        self.executed = {}
        self.pointed = {}  # by each seat that claims the Klutz: on which day, and at whom
        self.acts = defaultdict(list)  # each day's, in order
        self._nominators, self._voters = defaultdict(list), {}
        for claim in data["claims"]:
            self.claimed.setdefault(self.seat(claim["name"]), cast.plain_id(claim["type"]))
            for ability, entry in entries(claim):
                self._read_entry(self.seat(claim["name"]), ability, entry)
        for ability in {"eviltwin", "widow"}.intersection(self.script):  # a good seat would say so
            told = {each.seat for each in self.reports if each.ability == ability}
            untold = set(range(len(self.names))) - told
            self.denied += [Report(seat, ability, FIRST_NIGHT, ()) for seat in sorted(untold)]
        for event in data.get("timeline", ()):
            self._read_event(event)
        times = [each.time for each in (*self.reports, *self.formulas)] + [*self.deaths]
        self.last_day = max(1, *self.acts, *self.executed, *(time.number for time in times))
        # Only a Leviathan kills nobody, so elsewhere a missing timeline is untold and not empty.
        self.open = "timeline" not in data and "leviathan" not in self.script and self.last_day > 1
        for day in range(1, self.last_day + 1):
            self._add_nominations(day)

    @classmethod
    def load(cls, path):
        return cls(json.loads(path.read_text("utf-8")))

    def timelines(self):
        """Itself or, if its timeline is open, a copy for each run of executions."""
        if not self.open:
            yield self
            return
        for doomed in permutations(self.names, self.last_day - 1):
            timeline = [
                {"timing": f"day_{day}", "type": "execution", "players": [name]}
                for day, name in enumerate(doomed, 1)
            ]
            puzzle = Puzzle({**self.data, "timeline": timeline})
            puzzle.open = True
            yield puzzle

    @property
    def missing(self):
        """The characters of its script that do not exist here."""
        return [each for each in self.script if each not in cast.NUMBERS]

    def seat(self, name):
        return self.names.index(name)

    def _read_entry(self, seat, ability, entry):
        time = Time.read(entry.get("timing", "night_1"))
        if "nominators" in entry:
            self._nominators[time.number - 1] += map(self.seat, entry["nominators"])
        if "voters" in entry:
            self._voters[time.number - 1] = tuple(map(self.seat, entry["voters"]))
        if entry.get("heardWidowCall"):
            self.reports.append(Report(seat, "widow", FIRST_NIGHT, ()))
        if ability == "nightwatchman" and "chosen" in entry:
            self.reports.append(Report(seat, ability, time, (entry["chosen"],)))
            told = Report(self.seat(entry["chosen"]), ability, time, (self.names[seat],))
            (self.reports if entry["learned"] else self.denied).append(told)
        if "good" in entry:  # we ask whether a seat is evil
            entry = {**entry, "good": not entry["good"]}
        if "evilDirection" in entry:
            entry = {**entry, "evilDirection": entry["evilDirection"] == "clockwise"}
        if ability == "gossip":
            self._read_gossip(seat, time, entry.get("expression"))
            return
        if ability == "klutz" and "chosen" in entry:
            self.pointed[seat] = (time.number, entry["chosen"])
        if "knownEvilTwin" in entry:
            self.reports.append(Report(seat, "eviltwin", FIRST_NIGHT, (entry["knownEvilTwin"],)))
        if "target" in entry:
            self.acts[time.number].append(Act(seat, (f"shoot {entry['target']}",)))
        if "nominator" in entry:
            self.acts[time.number].append(self._nomination(self.seat(entry["nominator"]), seat))
        if ability == "juggler" and "guesses" in entry:  # dated to the guesses or to their count
            time = Time(max(time.number + time.by_day, 2), False)
            for player, role in entry["guesses"].items():
                words = ("declare juggler guess", f"choose {player}", f"name {role}")
                self.acts[time.number - 1].append(Act(seat, words))
        if "options" in entry:
            self.formulas.append(Formulas(seat, time, tuple(entry["options"])))
        elif "expression" in entry:
            self._read_question(seat, ability, Time(time.number, True), entry["expression"])
        elif told := [value for key, value in entry.items() if key not in NOT_OF_THE_CLUE]:
            values = tuple(self._values(told))
            asked = (f"ask {ability}", f"choose {values[0]}") if ability == "puzzlemaster" else ()
            self.reports.append(Report(seat, ability, time, values, asked))

    def _read_gossip(self, seat, time, expression):
        """That a seat is the Demon is put as that one sits in a run of just that seat."""
        if expression is None:
            return
        player, *rest = QUESTION.fullmatch(expression).groups()
        if rest != ["type", "==", "Demon"]:
            raise NotImplementedError(f"the gossip {expression}")
        words = ("declare gossip demon in", f"choose {player}", f"choose {player}", "yes")
        self.acts[time.number].append(Act(seat, words))

    def _read_question(self, seat, ability, time, expression):
        simple = QUESTION.fullmatch(expression)
        if ability != "artist" or not simple:
            self.formulas.append(Formulas(seat, time, (expression,)))
            return
        player, relation, sign, word = simple.groups()
        answer = "yes" if sign == "==" else "no"
        if relation == "type":
            values, asked = (player, answer), (f"ask artist is {word}", f"choose {player}")
        else:
            values = (player, cast.plain_id(word), answer)
            asked = ("ask artist is character", f"choose {player}", f"name {word}")
        self.reports.append(Report(seat, ability, time, values, asked))

    def _values(self, value):
        if isinstance(value, list):
            return [each for item in value for each in self._values(item)]
        if isinstance(value, dict):
            return self._values([list(pair) for pair in value.items()])
        if isinstance(value, bool):
            return ["yes" if value else "no"]
        return [value if value in self.names else cast.plain_id(str(value))]

    def _read_event(self, event):
        time, seats = Time.read(event["timing"]), [self.seat(each) for each in event["players"]]
        if event["type"] in DEATHS:
            self.deaths[time].update(seats)
        elif event["type"] != "survivedExecution":
            raise NotImplementedError(f"the event {event['type']}")
        if event["type"] in ("execution", "survivedExecution"):
            self.executed[time.number] = seats[0]
        elif event["type"] == "witchCurse":
            self._nominators[time.number] += seats
        elif event["type"] == "nominationDeath" and "caller" in event:
            self.acts[time.number].append(self._nomination(self.seat(event["caller"]), seats[0]))

    def _add_nominations(self, day):
        """A puzzle seldom says who nominated whom. Where it does not, a seat nominates itself."""
        doomed, acts = self.executed.get(day), self.acts[day]
        done = {act.seat for act in acts if act.words[0].startswith("nominate")}
        nominators = [each for each in dict.fromkeys(self._nominators[day]) if each not in done]
        virgins = [
            act for act in acts if act.words[0].startswith("nominate") and act.seat == doomed
        ]
        if virgins and self.claimed.get(self.seat(virgins[0].words[0].split()[1])) == "virgin":
            acts.sort(key=lambda act: act in virgins)  # which ends the day
            return
        if doomed is not None:
            by = doomed if doomed in nominators or not self._named_all(day) else nominators[-1]
            nominators = [each for each in nominators if each != by]
        acts += [self._nomination(seat, seat) for seat in nominators]
        if doomed is not None:
            acts.append(self._nomination(by, doomed, self._voters.get(day)))

    def _nomination(self, seat, nominee, voters=()):
        return Act(seat, (f"nominate {self.names[nominee]}",), voters)

    def _named_all(self, day):
        """Whether a claim lists everyone who nominated that day."""
        listed = (entry for claim in self.data["claims"] for _, entry in entries(claim))
        return any("nominators" in e and e["timing"] == f"night_{day + 1}" for e in listed)


def entries(claim):
    """Each (ability, fields) of a claim, which may hold a list of checks or a second ability."""
    ability, own = cast.plain_id(claim["type"]), {}
    timing = {"timing": claim["timing"]} if "timing" in claim else {}
    for key, value in claim.items():
        if key == "differentCharacterTypePairs":
            for night, player in enumerate([value[0][0], *(pair[1] for pair in value)], 1):
                yield ability, {"timing": f"night_{night}", "player": player}
        elif isinstance(value, list) and value and isinstance(value[0], dict):
            for night, each in enumerate(value, 1):
                yield ability, {"timing": f"night_{night}", **timing, **each}
        elif isinstance(value, dict) and "timing" in value:
            yield key, value
        else:
            own[key] = value
    yield ability, own
