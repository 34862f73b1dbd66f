"""What follows from a game's options, in plain Python: its topics, and what can be done by day."""

from dataclasses import dataclass
from functools import cached_property

from jinx_envs.games.clocktower.model import catalogue, on, parts, speech
from jinx_envs.games.clocktower.model.plan import LIMIT_BITS, MAX_QUESTIONS
from jinx_envs.games.clocktower.model.script_rules import NO_RULES, ScriptRules
from jinx_envs.games.clocktower.model.terms import (
    BRIEFED_FROM,
    CLASSIC,
    DEMON,
    MAX_SCRIPT,
    MINION,
    NONE,
    USUAL_MINIONS,
    CharacterId,
    TopicId,
    set_of,
)

MAX_DECLARATIONS = 21  # `State.declarations` has three bits for each


@dataclass(frozen=True)
class Setup:
    players: int
    script: tuple[CharacterId, ...]
    lots: tuple[CharacterId, ...]  # none without the auction
    max_days: int
    rules: ScriptRules = NO_RULES

    @cached_property
    def abilities(self) -> set[CharacterId]:
        return {*self.script, *self.lots}

    @property
    def classic(self) -> bool:
        return max(self.abilities) < CLASSIC

    def offers(self, character: str) -> bool:
        """Whether the character with this id can be dealt or bought."""
        return any(catalogue.CHARACTERS[each].id == character for each in self.abilities)

    @cached_property
    def briefs(self) -> bool:
        """Whether some ability gives evil's briefing, or part of it, out of its usual course."""
        return any(catalogue.CHARACTERS[each].briefs for each in self.abilities)

    @cached_property
    def founders(self) -> list[CharacterId]:
        """If the script has too few evil characters for the table, those that need no more."""
        counts = [sum(catalogue.TYPE_OF[each] == kind for each in self.script) for kind in range(4)]
        if counts[DEMON] and counts[MINION] >= USUAL_MINIONS[self.players]:
            return []
        tests = catalogue.FOUNDERS
        return [each for each in self.script if each in tests and tests[each](self.players, counts)]

    def _can_occur(self, number: TopicId) -> bool:
        topic, dealt = catalogue.TOPICS[number], [catalogue.CHARACTERS[c] for c in self.script]
        types = set_of(*(each.type for each in dealt))
        named = [parts.TYPES_OF_PART[part] for part in topic.parts if parts.TYPES_OF_PART[part]]
        if number in speech.STATEMENTS or topic.unseen or not all(types & each for each in named):
            return False
        if topic.needs and not any(each.id in topic.needs.split() for each in dealt):
            return False
        if topic.source == NONE:
            briefed = self.players >= BRIEFED_FROM or self.briefs
            return bool(self.lots) if number == speech.MY_BID else briefed
        return topic.source in self.abilities

    @cached_property
    def _topics(self) -> list[TopicId]:
        return sorted(filter(self._can_occur, catalogue.TOPICS))

    @cached_property
    def reports(self) -> list[TopicId]:
        """The topics that someone could learn, and so the ones that anyone may report."""
        return [topic for topic in self._topics if not catalogue.TOPICS[topic].public]

    @cached_property
    def questions(self) -> list[TopicId]:
        return [topic for topic in self.reports if catalogue.TOPICS[topic].by_day]

    @cached_property
    def declarations(self) -> list[TopicId]:
        return [topic for topic in self._topics if catalogue.TOPICS[topic].public]

    @cached_property
    def limit_bits(self) -> list[int]:
        """Each question's and declaration's bit. Where bits run short, an ability has just one."""
        keys = [*self.questions, *self.declarations]
        if len(keys) > LIMIT_BITS:
            keys = [catalogue.TOPICS[topic].source for topic in keys]
        return [1 + list(dict.fromkeys(keys)).index(key) for key in keys]

    @property
    def subjects(self) -> list[TopicId]:
        """The topics that a seat may be choosing for, in the order of its `subject` field."""
        return self.reports + self.declarations

    @cached_property
    def _parts(self) -> set[int]:
        return {part for topic in self.subjects for part in catalogue.TOPICS[topic].parts}

    def has_part(self, part: int) -> bool:
        return part in self._parts

    @property
    def shooter(self) -> CharacterId:
        (ability,) = on.shot.hooks
        return ability

    def check(self) -> None:
        """Refuse what the state has no room for."""
        by_day = len(self.questions) + len(self.declarations)
        if len(self.script) > MAX_SCRIPT:
            raise ValueError(
                f"a script may have at most {MAX_SCRIPT} characters; this has {len(self.script)}"
            )
        if by_day > MAX_QUESTIONS or len(self.declarations) > MAX_DECLARATIONS:
            raise ValueError(
                f"the script and lots have {by_day} things to ask or declare by day, of which "
                f"{len(self.declarations)} are declared; the limits are {MAX_QUESTIONS} and "
                f"{MAX_DECLARATIONS}, so leave out a character that has some"
            )
