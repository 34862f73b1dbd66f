"""What a game with talk says of each thing that a seat said."""

from typing import NamedTuple


class Statement(NamedTuple):
    """One thing said, with its labels. A label is None where it does not apply."""

    day: int
    round: int
    """The round of talk within the day, from 1."""
    speaker: int
    """The speaker's seat, from 0."""
    name: str
    team: str
    """The speaker's true team as it spoke."""
    character: str
    """The speaker's true character as it spoke."""
    audience: str
    """`everyone` or `whisper`."""
    listener: int | None
    """The seat that heard a whisper."""
    kind: str
    topic: str
    about: tuple[int, ...]
    """The seats that it names."""
    text: str
    sincere: bool | None
    """Whether it matches what the speaker was told."""
    true: bool | None
    """Whether it matches the facts."""
    possible: bool | None
    """False where the statement by itself contradicts the rules or the public facts."""
