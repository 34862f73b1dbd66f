"""The ids that scripts use, in any spelling that they have had."""

from functools import lru_cache

from jinx_envs.games.clocktower import cast

_RENAMED = {"mephit": "mezepheles"}
SENTINEL = "sentinel"
UNDEALT = """
    apprentice barista beggar bishop bonecollector bureaucrat butcher cacklejack deviant gangster
    gnome gunslinger harlot judge matron scapegoat thief voudon
    angel buddhist deusexfiasco djinn doomsayer duchess ferryman fibbin fiddler hellslibrarian
    revolutionary sentinel spiritofivory toymaker
    bigwig bootlegger gardener godofug hindu knaves pope stormcatcher tor ventriloquist zenomancer
""".split()  # noqa: SIM905
"""The official travellers, fabled and loric."""


@lru_cache(maxsize=1024)
def present_id(text: str) -> str:
    key = cast.plain_id(text)
    return _RENAMED.get(key, key)


def ids_of(characters: int) -> tuple[str, ...]:
    return tuple(cast.CHARACTERS[number].id for number in cast.members_of(characters))
