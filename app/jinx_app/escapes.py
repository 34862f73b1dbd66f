"""Users' text on a terminal, which may lack its script and would obey its control codes."""

import re
import sys

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def one_line(text: str) -> str:
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], " ".join(text.splitlines()))


def showable(text: str) -> str:
    """Escapes keep two names apart on a terminal that can show neither."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
