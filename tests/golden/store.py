"""The golden files: a folder for each release, named by its commit."""

import base64
import json
import zlib
from pathlib import Path

RELEASES = Path(__file__).with_name("releases")


def read(kind):
    """Every release's rows of a kind, "games" or "batches", by "release/game/number"."""
    return {
        f"{path.parent.name}/{path.name.split('.')[0]}/{number}": json.loads(line)
        for path in sorted(RELEASES.glob(f"*/*.{kind}.jsonl"))
        for number, line in enumerate(path.read_text("utf-8").splitlines())
    }


def write(path, rows):
    lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    path.write_text("".join(lines), "utf-8")


def pack(choices):
    """Whole numbers below 65,536 as short text. The high bytes, mostly zeros, go last."""
    planes = bytes(each & 255 for each in choices) + bytes(each >> 8 for each in choices)
    return base64.b64encode(zlib.compress(planes, 9)).decode()


def unpack(text):
    planes = zlib.decompress(base64.b64decode(text))
    half = len(planes) // 2
    return [low | high << 8 for low, high in zip(planes[:half], planes[half:], strict=True)]


def write_surface(path, surface):
    rows = ([part, *entry] for part, entries in surface.items() for entry in entries.items())
    write(path, rows)


def read_surfaces(part):
    """One part of each release's surface, as {release: {name: facts}}."""
    surfaces = {}
    for path in sorted(RELEASES.glob("*/surface.jsonl")):
        rows = map(json.loads, path.read_text("utf-8").splitlines())
        surfaces[path.parent.name] = {name: facts for kind, name, facts in rows if kind == part}
    return surfaces
