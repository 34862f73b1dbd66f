"""The town square as one view's events tell it, for the text and the picture to share."""

from jinx_envs.engine import Event, View
from jinx_envs.games.clocktower.model import catalogue, events, speech
from jinx_envs.games.clocktower.model.terms import NONE
from jinx_envs.games.clocktower.view.observation import CLUES


class Square:
    """Seats are absolute. The private attributes mean nothing in a spectator's view."""

    def __init__(self, view: View) -> None:
        self.players = len(view.names)
        self.day, self.phase, self.round, self.winner = 1, events.NIGHT, 0, NONE
        self.lot = self.block = self.nominator = self.nominee = NONE
        self.top, self.feared = 0, False
        self.doubled: set[int] = set()  # while dead, these have two votes that are never spent
        self.hushed = False  # whether the latest vote today was secret
        self.announced: list[tuple[str, Event]] = []  # each with its night or day
        self.rioting = False
        self.dead: set[int] = set()
        self.votes_spent: set[int] = set()
        self.votes: dict[int, int] = {}
        self.claims: dict[int, int] = {}
        self.claimed_aloud: dict[int, int] = {}  # `claims` also has what was whispered
        self.whispers: list[tuple[int, int]] = []

        self.character, self.evil, self.gold, self.holding = NONE, 0, 0, False
        self.clues: list[Event] = []  # newest first, as `share` numbers them
        self.every_clue: list[Event] = []  # with those too old to `share`
        self.claimed_in_private: dict[int, int] = {}
        self.allies: dict[int, str] = {}
        self.grimoire: dict[int, Event] = {}  # each seat's entry in the last one that it read
        self.confided: set[int] = set()  # the seats whose claim it heard only in a whisper
        self.unheard = NONE  # whom it was nominating when another's nomination came first
        self._nominating = NONE
        self.bluffs: list[int] = []
        self.mad_about: list[int] = []  # the seats that a Harpy has it accuse, and it has not yet
        self.urgent: list[Event] = []  # last night's clues that come with a notice
        self.asked: Event | None = None
        self.parts: list[int] = []
        self.listener, self.verb = NONE, events.PASS
        for event in view.events:
            self._hear_public(event)
            self._hear_private(event, view.seat)
            self._follow_madness(event, view.seat)
            self._follow_nomination(event, view.seat)

    def _hear_public(self, event: Event) -> None:
        match event.kind:
            case "night":
                self.day, self.phase, self.block = event["night"], events.NIGHT, NONE
                self.whispers, self.nominee = [], NONE
                self.feared = self.rioting = False
            case "feared":
                self.feared = True
            case "dawn":
                self.phase, self.round, self.lot, self.top = events.TALKING, 0, NONE, 0
                self.holding = self.hushed = False
            case "announced":
                self.announced.append((self.time.partition(",")[0], event))
                self.rioting |= catalogue.TOPICS[event["topic"]].name == "riot uproar"
            case "empowered":
                self.doubled.add(event["seat"])
            case "hushed":
                self.hushed = True
            case "sealed":
                self.nominee, self.votes, self.block = NONE, {}, NONE
            case "phase":
                self.phase, self.round = event["phase"], event["round"]
            case "died":
                self.dead.add(event["seat"])
            case "revived":
                self.dead.discard(event["seat"])
                self.votes_spent.discard(event["seat"])
            case "lot":
                self.lot = event["ability"]
            case "said" if event["topic"] == speech.CLAIM:
                self.claims[event["seat"]] = self.claimed_aloud[event["seat"]] = event["a"]
                self.confided.discard(event["seat"])
            case "huddled":
                self.whispers.append((event["seat"], event["listener"]))
            case "nominated":
                self.nominator, self.nominee, self.votes = event["seat"], event["nominee"], {}
                self.hushed = False
            case "voted":
                ghosts = self.dead & {event["seat"]}
                self.votes[event["seat"]] = event["yes"] * (1 + len(ghosts & self.doubled))
                self.votes_spent |= ghosts - self.doubled if event["yes"] else set()
            case "tallied":
                self.nominee, self.votes = NONE, {}
                self.block, self.top = event["block"], event["top"]
            case "executed":
                self.block = NONE
            case "ended":
                self.winner, self.nominee = event["winner"], NONE

    def _hear_private(self, event: Event, me: int | None) -> None:
        match event.kind:
            case "whispered" if event["topic"] == speech.CLAIM and me not in (None, event["seat"]):
                if self.claims.get(event["seat"]) != event["a"]:
                    self.confided.add(event["seat"])
                self.claims[event["seat"]] = self.claimed_in_private[event["seat"]] = event["a"]
            case "grimoire":
                self.grimoire[event["about"]] = event
            case "token":
                self.character, self.evil = event["character"], event["evil"]
                self.gold = event["gold"]
            case "sale":
                self.gold, self.holding = event["gold"], bool(event["won"])
            case "learnt" | "learnt_by_lot" | "announced":
                self.every_clue.insert(0, event)
                self.clues = self.every_clue[:CLUES]
                if event["topic"] in (speech.MY_DEMON, speech.MY_MINION):
                    self.allies[event["a"]] = catalogue.TOPICS[event["topic"]].name.capitalize()
                elif event["topic"] == speech.BLUFF:
                    self.bluffs.append(event["a"])
            case "asked":
                self.asked = event
                if event["prompt"] <= events.TO_WAKE:
                    self.parts, self.listener, self.verb = [], NONE, events.PASS
            case "chose" if event["verb"] == events.WHISPER:
                self.listener = event["value"]
            case "chose" if events.NO <= event["verb"] <= events.WORD:
                self.parts.append(event["value"])
            case "chose":
                self.verb = event["verb"]

    def _follow_madness(self, event: Event, me: int | None) -> None:
        accused = NONE
        match event.kind:
            case "night":
                self.mad_about, self.urgent = [], []
            case "learnt" if catalogue.TOPICS[event["topic"]].notice:
                self.urgent.append(event)
            case "learnt" if catalogue.TOPICS[event["topic"]].name == "harpy madness":
                self.mad_about.append(event["a"])
            case "said" if event["topic"] == speech.SUSPECT:
                accused = event["a"]
            case "nominated":
                accused = event["nominee"]
            case "voted" if event["yes"]:
                accused = event["nominee"]
        if accused != NONE and event["seat"] == me:
            self.mad_about = [seat for seat in self.mad_about if seat != accused]

    def _follow_nomination(self, event: Event, me: int | None) -> None:
        match event.kind:
            case "chose" if event["verb"] == events.NOMINATE:
                self._nominating = event["value"]
            case "nominated":
                self.unheard = NONE if event["seat"] == me else self._nominating
                self._nominating = NONE
            case "night" | "executed" | "ended":
                self.unheard = self._nominating = NONE

    @property
    def living(self) -> int:
        return self.players - len(self.dead)

    @property
    def needed(self) -> int:
        """The votes that would put a nominee on the block."""
        return max(-(-self.living // 2), self.top + 1)

    @property
    def time(self) -> str:
        if self.phase == events.NIGHT:
            return f"Night {self.day}"
        return f"Day {self.day}, {events.PHASES[self.phase]}"
