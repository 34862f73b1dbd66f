"""Names in any script, on a terminal that may lack it."""

import sys


def showable(text: str) -> str:
    """Escapes keep two names apart on a terminal that can show neither."""
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)
