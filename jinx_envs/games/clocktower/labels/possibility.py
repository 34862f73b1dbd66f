"""Whether the rules and the public facts leave room for a report, from its declared form."""

from collections.abc import Sequence

from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.labels.knowledge import Town
from jinx_envs.games.clocktower.labels.meanings import GIFTS, Meaning
from jinx_envs.games.clocktower.labels.schedule import step_of
from jinx_envs.games.clocktower.model.catalogue import LOT_GRANTS


def could_be_told(town: Town, meaning: Meaning, parts: Sequence[int]) -> bool:
    """Whether a seat in the speaker's place, sober or not, could have had this very clue."""
    topic = topics.TOPICS[town.topic]
    if topic.source != NONE and not topic.by_day and step_of(town.topic, town.date) == NONE:
        return False
    if not (meaning.reaches(town) if meaning.reaches else _could_hold(town, meaning)):
        return False
    picks = zip(topic.parts[: topic.picks], parts, strict=False)
    seats = [part for form, part in picks if form in (topics.SEAT, topics.PLACE)]
    if not topic.by_day and not _could_pick(town, seats, topic.targets):
        return False
    return meaning.fits is None or meaning.fits(town, *parts)


def _could_hold(town: Town, meaning: Meaning) -> bool:
    ability = topics.TOPICS[town.topic].source
    if ability == town.lot:  # even the dead may have bought it
        return True
    if town.lot != NONE and cast.is_a(ability, LOT_GRANTS[town.lot]):
        return ability in town.setup.script
    if not town.setup.allows(ability) and not _could_be_given(town, ability):
        return False
    if town.speaker not in town.alive and not town.may_exist(cast.ZOMBUUL):
        return False
    character = cast.CHARACTERS[ability]
    if town.date == 1 or not (meaning.once or character.once):
        return True
    return any(town.may_exist(each) and gave(town, character.type) for each, gave in GIFTS.items())


def _could_be_given(town: Town, ability: int) -> bool:
    """Whether a seat could have an ability of the script that the deal has no room for."""
    return ability in town.setup.script and any(
        map(town.may_exist, (cast.PIT_HAG, cast.PHILOSOPHER))
    )


def _could_pick(town: Town, picks: Sequence[int], targets: int) -> bool:
    if len(set(picks)) < len(picks) or (targets & cast.OTHERS and town.speaker in picks):
        return False
    return not targets & cast.LIVING or town.alive.issuperset(picks)
