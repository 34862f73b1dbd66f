"""Replays a puzzle's solution on the real rules, through a `Table` and its presets.

A solution gives the characters. All else that is hidden is searched for, depth first: the night's
picks and the Storyteller's choices. A line of play ends at the first event that belies the puzzle.
"""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache

from jinx_envs import Table, make_game
from jinx_envs.engine.events import CHANCE
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.model import events
from puzzles import formulas
from puzzles.reading import FIRST_NIGHT, Report, Time

# These only spare work: a kind of choice that is in neither is searched in full.
IRRELEVANT = {"bluffs", "first_to_act", "impaired_grimoire", "free_seating", "seating", "deal"}
IRRELEVANT |= {"lunatic_minions", "lunatic_bluffs", "false_token"}
DECEIVED = ("drunk", "hermit")  # good, and shown what they claim
SHOWN = ("clue_", "impaired_", "dreamer_decoy", "noble_triple", "steward_", "knight_", "shugenja_")
FORGOTTEN = {"rng", "outbox", "presets", "views", "draft", "clue_seats", "beats"}

LIARS = {"mutant", "lunatic"}  # good, but it claims to be something else
TURNERS = {"snakecharmer", "fanggu", "goon"}  # with these a good seat may end evil, and then lie


@dataclass(frozen=True)
class Line:
    """One way for the game to have gone so far."""

    table: Table
    read: int = 0  # events
    time: Time = FIRST_NIGHT
    told: frozenset = frozenset()  # the reports that have come true
    died: frozenset = frozenset()  # in this night or day
    pointed: frozenset = frozenset()  # the seats that have, as the Klutz
    acts: int = 0  # done today
    acting: bool = False  # whether an act is declared and not yet heard
    words: dict = field(default_factory=dict)  # the rest of each seat's question or act
    prompts: dict = field(default_factory=dict)
    roles: dict = field(default_factory=dict)  # at each dawn, for formulas


def replay(puzzle, solution, turnings=None):
    """A table on which the solution has told the puzzle's story, or None if it cannot.

    `turnings` has each set of good seats that may end evil. By default that is none, or any one.
    If they are given, no evil seat may end good, since its claims are not checked.
    """
    roles = [cast.plain_id(solution["roles"][name]) for name in puzzle.names]
    liars = {seat for seat, role in enumerate(roles) if is_evil(role) or role in LIARS}
    good = [seat for seat in range(len(roles)) if seat not in liars and puzzle.names[seat] != "You"]
    for turncoats in turnings or [(), *([seat] for seat in good if TURNERS & set(roles))]:
        for story in puzzle.timelines():
            if table := Search(story, solution, roles, liars, set(turncoats), not turnings).run():
                return table
    return None


def type_of(role):
    return cast.CHARACTERS[cast.NUMBERS[role]].type


def is_evil(role):
    return type_of(role) >= cast.MINION


@cache
def new_table(script, names):
    """A puzzle's script may be too short to deal from, so it is filled up with other characters."""
    players, script = len(names), list(script)
    minions, outsiders = cast.USUAL_MINIONS[players], cast.USUAL_OUTSIDERS[players]
    for kind, needed in enumerate((players - minions - outsiders, outsiders, minions, 1)):
        spare = [each.id for each in cast.CHARACTERS if each.type == kind and each.id not in script]
        script += spare[: max(needed - sum(type_of(each) == kind for each in script), 0)]
    game = make_game("clocktower", players=players, script=script, auction=False, talk_rounds=0)
    return Table(game, names=names), [game.named_actions(seat, names) for seat in range(players)]


class Search:
    def __init__(self, puzzle, solution, roles, liars, turncoats, may_repent):
        self.may_repent = may_repent
        self.puzzle, self.solution, self.roles, self.turncoats = puzzle, solution, roles, turncoats
        self.honest = set(range(len(roles))) - liars - turncoats
        self.reports = [self.or_mad(each) for each in puzzle.reports if each.seat in self.honest]
        self.blank, self.actions = new_table(tuple(puzzle.script), tuple(puzzle.names))
        self.game, self.seen = self.blank.game, set()
        self.denied = {each[:3] for each in puzzle.denied if each.seat in self.honest}

    def or_mad(self, report):
        """A clue of a second character may be made up, if a Cerenovus made the seat mad."""
        own = (self.puzzle.claimed[report.seat], "eviltwin")
        if "cerenovus" not in self.roles or report.ability in own or "philosopher" in own:
            return report
        return Report(report.seat, "cerenovus", Time(report.time.number, False), (report.ability,))

    def run(self):
        claimed, data = self.puzzle.claimed, self.puzzle.data
        as_dealt = set() if "pithag" in self.roles else self.honest
        if any(self.roles[seat] not in (claimed[seat], *DECEIVED) for seat in as_dealt):
            return None
        free = data.get("setup") == "none" or not self.puzzle.unique
        free = free or self.blank.true_state.plan.arranging  # `seating` comes before any set-up
        deal = {"free_seating" if free else "seating": self.roles}
        for kind, deceived in (("drunk_token", "drunk"), ("false_token", "hermit")):
            deal[kind] = [claimed[seat] for seat, role in enumerate(self.roles) if role == deceived]
        try:
            self.blank.copy().reset(0, deal)
        except ValueError:
            return None

        def start(table, presets):
            table.reset(0, deal)
            fixed = [(kind, answer) for _, kind, answer in table.presets]
            table.deal(0, fixed + presets)

        lines = self.outcomes(Line(self.blank), start)
        return next(filter(None, map(self.follow, lines)), None)

    def follow(self, line):
        """Play on to the puzzle's end, by any way that there is."""
        if self.is_told(line):
            return line.table if self.ends_well(line) else None
        seat = line.table.seat
        for action, changes in self.moves(line, seat):

            def play(table, presets, action=action):
                table.queue(presets, len(table.decisions))
                table.play(seat, action)

            for after in self.outcomes(replace(line, **changes), play):
                fresh = after.time == line.time or self.is_new(after)
                if fresh and (table := self.follow(after)):
                    return table
        return None

    def is_new(self, line):
        """Many lines differ only in choices that have left no trace."""
        state = {key: value for key, value in line.table.snapshot().items() if key not in FORGOTTEN}
        key = repr((state, line.roles))
        return key not in self.seen and not self.seen.add(key)

    # What the players may do.

    def moves(self, line, seat):
        prompt, topic = line.prompts[seat]
        legal = {self.actions[seat][a]: int(a) for a in line.table.observe(seat)[1].nonzero()[0]}
        if words := line.words.get(seat):
            wanted, changes = words[:1], {"words": {**line.words, seat: words[1:]}}
        elif "declare klutz" in legal:
            wanted, changes = self.last_words(line, seat, legal)
        elif prompt == "floor":
            wanted, changes = self.on_the_floor(line, seat)
        elif prompt == "vote":
            voters = self.puzzle.acts[line.time.number][line.acts - 1].voters
            keen = line.table.true_state.alive >> seat & 1 if voters is None else seat in voters
            wanted, changes = ["yes" if keen and "yes" in legal else "no"], {}
        else:
            return [(legal[each], {}) for each in self.picks(line, seat, topic, legal)]
        actions = (self.game.parse_action(seat, each, self.puzzle.names) for each in wanted)
        return [(action, changes) for action in actions if action in legal.values()]

    def last_words(self, line, seat, legal):
        """A real Klutz whose choice the puzzle leaves out may point at anyone."""
        if seat not in self.puzzle.pointed:
            return ["pass" if "pass" in legal else "declare klutz"], {}
        day, name = self.puzzle.pointed[seat]
        changes = {"words": {**line.words, seat: (f"choose {name}",)}}
        return ["declare klutz"] if day == line.time.number else [], changes

    def on_the_floor(self, line, seat):
        for report in self.due(line):
            if report.seat == seat and report.question:
                return report.question[:1], {"words": {**line.words, seat: report.question[1:]}}
        acts = self.puzzle.acts[line.time.number][line.acts :]
        if line.acting or not acts or acts[0].seat != seat:
            return ["pass"], {}
        words = acts[0].words
        return words[:1], {"acting": True, "words": {**line.words, seat: words[1:]}}

    def picks(self, line, seat, topic, legal):
        ability = ability_of(topic)
        given = [r.values for r in self.due(line) if (r.seat, r.ability) == (seat, ability)]
        if ability in ("poisoner", "widow"):
            given = [self.solution.get("poisoned", {}).get(f"night_{line.time.number}")]
        if ability == "cerenovus":  # with no talk, only a claim that rests on madness can tell
            mad = [r for r in self.due(line) if r.ability == ability]
            if not mad:
                return list(legal)[:1]
            given = [(self.puzzle.names[mad[0].seat], *mad[0].values)]

        if not given or not given[0]:
            return legal
        wanted = set(map(cast.plain_id, given[0]))
        return [each for each in legal if cast.plain_id(each.partition(" ")[2]) in wanted]

    def due(self, line):
        return [each for each in self.reports if each.time == line.time and each not in line.told]

    # What the Storyteller may choose.

    def outcomes(self, line, step):
        """Each way for one step to go that the puzzle allows."""
        waiting = [[]]
        while waiting:
            fixed, table = waiting.pop(), line.table.copy()
            step(table, fixed)
            after, choices = self.read(replace(line, table=table))
            made = []
            for kind, answer, useful in choices:
                if len(made) >= len(fixed):
                    waiting += [[*made, (kind, other)] for other in useful if other != answer]
                if answer not in useful:
                    break
                made.append((kind, answer))
            else:
                if after:
                    yield after

    def useful(self, choice, clue, line):
        """The answers to a choice that are worth trying, given the clue that it leads to."""
        kind, _, answer, low, high = choice[:5]
        name, legal = self.game.chances[kind], cast.members_of(high << 31 | low)
        if name.endswith("_drunk") and (drunk := self.published_drunks()):
            return [seat for seat in legal if self.puzzle.names[seat] in drunk]
        if not (name.startswith(SHOWN) and clue):
            return legal
        report = self.report_for(clue, line)
        if report is None:  # though a Mathematician may have counted it
            counted = "mathematician" in self.roles and name in (
                "impaired_number",
                "impaired_yes_no",
            )
            return legal if counted else [answer]
        wanted = {*report.values, *([] if report.values else ["zero"])}
        wanted |= {str(self.puzzle.seat(each)) for each in wanted if each in self.puzzle.names}
        return [each for each in legal if str(self.game.decode_answer(name, each)) in wanted]

    def published_drunks(self):
        later = self.solution.get("drunkByTiming", {}).values()
        return {*self.solution.get("drunk", ()), *(name for names in later for name in names)}

    # Whether it went as the puzzle says.

    def read(self, line):
        """The line after its new events, or None; and the choices up to where it went wrong."""
        log, choices = line.table.log(), []
        for place in range(line.read, len(log)):
            _, kind, *values = log[place]
            if kind != CHANCE:
                if not (line := self.hear(line, kind, values)):
                    return None, choices
                if line.time.number > self.puzzle.last_day:
                    break
            elif self.game.chances[values[0]] not in {*IRRELEVANT, "drunk_token"}:
                clue = next((row[2:] for row in log[place:] if row[1] == events.LEARNT), None)
                choices.append((values[0], values[2], self.useful(values, clue, line)))
        return replace(line, read=len(log)), choices

    def hear(self, line, kind, values):
        if kind == events.ASKED:
            prompt = (events.PROMPTS[values[1]], values[2])
            return replace(line, prompts={**line.prompts, values[0]: prompt})
        if kind == events.LEARNT and (values[0], ability_of(values[1]), line.time) in self.denied:
            return None
        if kind == events.LEARNT and (report := self.report_for(values, line)):
            fits = Counter(self.worded(values)) == Counter(report.values)
            return replace(line, told=line.told | {report}) if fits else None
        if kind == events.KILLED:
            if self.puzzle.open and not line.time.by_day:
                return line
            expected = values[0] in self.puzzle.deaths[line.time]
            return replace(line, died=line.died | {values[0]}) if expected else None
        if kind == events.DECLARED and values[1] == topics.KLUTZ:
            return replace(line, pointed=line.pointed | {values[0]})
        if kind in (events.SHOT, events.NOMINATED, events.DECLARED):
            return replace(line, acts=line.acts + 1, acting=False)
        if kind == events.DAWN or (kind == events.NIGHTFALL and values[0] > 1):
            return self.turn(line, Time(values[0], kind == events.DAWN))
        return None if kind == events.ENDED else line

    def turn(self, line, time):
        if not self.is_complete(line):
            return None
        line = replace(line, time=time, died=frozenset(), acts=0)
        if not time.by_day:
            return line
        grimoire, impaired = self.grimoire(line.table)
        now = {f"{phase}_{time.number}": grimoire.roles for phase in ("night", "day")}
        grimoire.at = {**line.roles, **now}
        for told in self.puzzle.formulas:
            if told.time == time and told.seat in self.honest:
                true = sum(formulas.holds(each, grimoire) for each in told.options)
                misled = self.vortox_works(line.table, grimoire, impaired)
                if true != (0 if misled else 1) and (misled or told.seat not in impaired):
                    return None
                if true != 1:  # the rules never gave this answer, so they could not note it
                    line.table.true_state.abnormal |= 1 << told.seat
        return replace(line, roles=grimoire.at)

    def is_complete(self, line):
        """Whether all has happened that the puzzle puts in this night or day."""
        acts = self.puzzle.acts[line.time.number] if line.time.by_day else ()
        deaths = self.puzzle.deaths[line.time]
        owed = {seat for seat, (day, _) in self.puzzle.pointed.items() if (day, True) == line.time}
        done = line.acts == len(acts) and owed <= line.pointed
        return done and line.died == deaths and not self.due(line)

    def is_told(self, line):
        last = self.puzzle.last_day
        if line.time == Time(last, True) and last not in self.puzzle.executed:
            return self.is_complete(line)
        return line.time.number > last

    def ends_well(self, line):
        now = self.grimoire(line.table)[0]
        dealt = dict(zip(self.puzzle.names, self.roles, strict=True))
        start = formulas.Grimoire(dealt, {p for p in dealt if is_evil(dealt[p])}, now.types)
        start.at = line.roles
        evil = set(map(self.puzzle.seat, now.evil))
        sides_fit = self.turncoats <= evil and not self.honest & evil
        sides_fit = sides_fit and (self.may_repent or start.evil <= now.evil)
        all_told = line.told == set(self.reports) and line.pointed >= self.puzzle.pointed.keys()
        return (
            sides_fit
            and all_told
            and all(formulas.holds(f, start) for f in self.puzzle.constraints)
        )

    def report_for(self, clue, line):
        about = (clue[0], ability_of(clue[1]))
        return next((each for each in self.due(line) if (each.seat, each.ability) == about), None)

    def worded(self, clue):
        for part, value in zip(topics.TOPICS[clue[1]].parts, clue[3:], strict=False):
            if part in (topics.SEAT, topics.PLACE):
                yield self.puzzle.names[value]
            elif part == topics.ANSWER:
                yield "yes" if value else "no"
            else:
                yield (
                    cast.CHARACTERS[value].id if part >= topics.FIRST_CHARACTER_PART else str(value)
                )

    def truth(self, table):
        return self.game.state_layout.split(table.state())

    def grimoire(self, table):
        """The Grimoire for formulas, and the seats that are drunk or poisoned."""
        script = [cast.CHARACTERS[each] for each in cast.members_of(self.game.script)]
        fields, names = self.truth(table), self.puzzle.names
        roles = {
            p: script[row.argmax()].id for p, row in zip(names, fields["characters"], strict=True)
        }
        evil, _, drunk, poisoned = fields["truth"].T[:4]
        types = {each.id: cast.TYPE_NAMES[each.type].lower() for each in script}
        grimoire = formulas.Grimoire(roles, {names[seat] for seat in evil.nonzero()[0]}, types)
        grimoire.drunk = {names[seat] for seat in drunk.nonzero()[0]}
        herring = self.game.chances.index("red_herring")
        grimoire.herrings = {names[seat] for kind, _, seat in table.chances() if kind == herring}
        return grimoire, set((drunk + poisoned).nonzero()[0].tolist())

    def vortox_works(self, table, grimoire, impaired):
        alive = self.truth(table)["truth"][:, 1]
        seats = (seat for seat, role in enumerate(grimoire.roles.values()) if role == "vortox")
        return any(alive[seat] and seat not in impaired for seat in seats)


def ability_of(topic):
    source = topics.TOPICS[topic].source if topic in topics.TOPICS else cast.NONE
    return None if source == cast.NONE else cast.CHARACTERS[source].id
