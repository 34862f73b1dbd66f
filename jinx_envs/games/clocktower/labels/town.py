"""The town's standpoint: what the rules and the public facts leave room for."""

from collections.abc import Sequence
from typing import Any

from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.clocktower.labels.history import Public, Speech
from jinx_envs.games.clocktower.labels.schedule import night_steps, place_of
from jinx_envs.games.clocktower.model import catalogue, meaning, parts
from jinx_envs.games.clocktower.model.catalogue import CHARACTERS, GRANTS, TOPICS, TYPE_OF, is_a
from jinx_envs.games.clocktower.model.terms import (
    DEMON,
    NONE,
    USUAL_MINIONS,
    CharacterId,
    Seat,
    TopicId,
    members_of,
)

_EVEN_DEAD = (catalogue.TRIGGERED, catalogue.ALWAYS)
_ONLY_ONCE = (catalogue.ONCE, catalogue.ON_ARRIVAL)
_DEALS: dict[tuple[Any, ...], bool] = {}


class Setup:
    """What the rules of set-up allow at a table."""

    def __init__(self, table: Table) -> None:
        game, self._table = table.game, table
        self.players: int = game.players
        self.rules = game.options.setup.rules
        self.script = frozenset(members_of(game.options.characters))
        self.abilities = self.script | frozenset(members_of(game.options.for_sale))
        free = any(game.chances[kind] == "free_seating" for _, kind, _ in table.presets)
        self.loose = free or not self.abilities.isdisjoint(meaning.LOOSENS_SETUP)

    def allows(self, *characters: CharacterId) -> bool:
        if self.loose or not self.script.issuperset(characters):
            return self.script.issuperset(characters)
        key = (self.players, self.script, self.rules.sentinel, characters)
        if key not in _DEALS:
            # The deal does not look for every character that could make room for these.
            helpers = [(each,) for each in self.script if catalogue.OUTSIDER_SHIFTS[each]]
            _DEALS[key] = any(self._deals({*characters, *more}) for more in [(), *helpers])
        return _DEALS[key]

    def _deals(self, characters: set[CharacterId]) -> bool:
        table = Table(self._table.game, compiled=self._table.compiled, paced=True)
        try:
            table.reset(0, {"deal": [CHARACTERS[each].id for each in characters]})
        except ValueError:
            return False
        return True


class Town(meaning.Town):
    def __init__(self, setup: Setup, public: Public, speech: Speech) -> None:
        self._setup, self._public, self._date = setup, public, speech.date
        self._topic, self._number, self.speaker = TOPICS[speech.topic], speech.topic, speech.speaker
        self._steps = night_steps(setup.rules, speech.date)
        self._place = place_of(setup.rules, speech.topic, speech.date)
        self.players, self.script, self.loose_setup = setup.players, setup.script, setup.loose
        self.sparing = not setup.abilities.isdisjoint(meaning.SPARES)
        self.feigning = not setup.abilities.isdisjoint(meaning.FEIGNS_DEATH)
        self.evil_seats = 1 + int(USUAL_MINIONS[setup.players])
        sale = speech.date if self._topic.by_day else speech.date - 1
        self.lot = public.lots.get(sale, NONE) if sale < speech.day else NONE  # it follows the talk

    def allows(self, *characters: CharacterId) -> bool:
        return self._setup.allows(*characters)

    def alive_at_dusk(self, seat: Seat) -> bool:
        return seat in self._public.alive_at_dusk[self._date]

    def alive_at_dawn(self, seat: Seat) -> bool:
        return seat in self._public.alive_at_dawn[self._date]

    def alive(self, seat: Seat) -> bool:
        if self.alive_at_dawn(seat) or self._topic.by_day:
            return self.alive_at_dawn(seat)
        steps, place = [step.source for step in self._steps], max(self._place, 0)
        behind, ahead = (self._setup.abilities & {*half} for half in (steps[:place], steps[place:]))
        if not self.alive_at_dusk(seat) and behind.isdisjoint(meaning.RAISES):
            return False
        return any(TYPE_OF[each] == DEMON or each in meaning.KILLS_BY_NIGHT for each in ahead)

    def died_yesterday(self) -> bool:
        before = self._public.alive_at_dawn.get(self._date - 1, frozenset())
        return bool(before - self._public.alive_at_dusk[self._date])

    def recent_death(self) -> bool:
        dusk, dawn = self._public.alive_at_dusk, self._public.alive_at_dawn
        if self.feigning:  # nobody hears of its real death
            return len(dawn[self._date]) < self.players
        return self.died_yesterday() or bool(dusk[self._date] - dawn[self._date])

    def declared(self, topic: TopicId) -> bool:
        return (self.speaker, self._date - 1, topic) in self._public.declared

    def executed_dead(self) -> Seat:
        seat = self._public.executed.get(self._date - 1, NONE)
        lived = seat in self._public.alive_at_dawn.get(self._date - 1, ())
        return seat if lived and not self.alive_at_dusk(seat) else NONE

    def could_tell(self, values: Sequence[int]) -> bool:
        """Whether a seat in the speaker's place, sober or not, could have had this very clue."""
        if not (self._could_reach() and (self._topic.by_day or self._could_pick(values))):
            return False
        fits = meaning.FITS.get(self._number)
        return fits is None or fits(self, *values)

    def _could_reach(self) -> bool:
        ability = self._topic.source
        if ability == NONE:  # evil's briefing
            return self._date == 1 or any(CHARACTERS[each].briefs for each in self._setup.abilities)
        if self._topic.anytime:  # perhaps by a lot, of that day or an earlier one
            return self._may_exist(ability) or ability in self._public.lots.values()
        if not self._may_exist(ability) or (self._place == NONE and not self._topic.by_day):
            return False
        when = NONE if self._topic.by_day else self._steps[self._place].when
        if self._bought(ability) or self._topic.told or when in _EVEN_DEAD:
            return True
        acts = self.alive(self.speaker) or not meaning.FEIGNS_DEATH.isdisjoint((ability, self.lot))
        acts = acts or any(
            is_a(ability, types) and each in self._setup.abilities
            for each, types in meaning.KEEPS_DEAD.items()
        )
        return acts and (when not in _ONLY_ONCE or self._date == 1 or self._renewed(ability))

    def _bought(self, ability: CharacterId) -> bool:
        """Whether the lot was this ability, or could have turned into it that night."""
        granted = is_a(ability, catalogue.LOT_GRANTS[self.lot]) and not self._topic.by_day
        granted = granted or (self.lot != NONE and is_a(ability, CHARACTERS[self.lot].lot_lends))
        return ability == self.lot or (granted and ability in self.script)

    def _granted(self, ability: CharacterId) -> bool:
        """Whether a character could have gained it beside its own."""
        types = [GRANTS[each] for each in self.script]
        types += [CHARACTERS[lot].lot_lends for lot in self._public.lots.values()]
        return ability in self.script and any(is_a(ability, each) for each in types)

    def _may_exist(self, ability: CharacterId) -> bool:
        return self.allows(ability) or self._bought(ability) or self._granted(ability)

    def _renewed(self, ability: CharacterId) -> bool:
        """Whether a seat could just have come by this ability."""
        return self._granted(ability) or any(
            is_a(ability, types) and self._may_exist(each) and (self.recent_death() or not by_death)
            for each, (types, by_death) in meaning.RENEWS.items()
        )

    def _could_pick(self, values: Sequence[int]) -> bool:
        topic = self._topic
        picks = zip(topic.parts[: topic.picks], values, strict=False)
        seats = [value for form, value in picks if form in (parts.SEAT, parts.PLACE)]
        if len(set(seats)) < len(seats) or (topic.targets & parts.OTHERS and self.speaker in seats):
            return False
        return not topic.targets & parts.LIVING or all(map(self.alive, seats))
