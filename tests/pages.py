"""The docs' pages, and the Python examples in them."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").rglob("*.md"))]
OFFLINE = ROOT / "docs" / "offline.md"  # needs Minari, which only `make test-pipelines` installs


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def write_examples(page, folder):
    script = folder / "examples.py"
    script.write_text("\n".join(examples(page)), "utf-8")
    return script


def run_examples(page, folder):
    script = write_examples(page, folder)
    return subprocess.run([sys.executable, script], cwd=folder, capture_output=True, text=True)
