"""The guide's example adds a whole character, by three new files and no edit."""

import os
import re
import shutil
import subprocess
import sys

from pages import ROOT

from jinx_envs.games.clocktower import cast

GUIDE = (ROOT / "docs/games/clocktower-adding.md").read_text("utf-8")
USES_IT = """
import pytest
import jinx_envs

def test_it_can_be_dealt_claimed_reported_explained_and_labelled():
    script = ["almoner", "chef", "empath", "baron", "imp"]
    table = jinx_envs.Table("clocktower", script=script, players=5, compiled=False)
    table.reset(0, {"seating": script})
    assert {"claim almoner", "report almoner"} <= set(table.game.named_actions(0))
    with pytest.raises(ValueError, match="not for the Almoner"):
        table.game.universal_type(table.game)
    assert "Almoner: On its first night it is shown another seat" in table.game.how_to_play()
    table.play(0, table.game.parse_action(0, "share clue 1"))
    while not table.over:
        legal = table.observe(table.seat)[1].nonzero()[0]
        table.play(table.seat, legal[0] if legal[0] == 1 else legal[-1])
    said = jinx_envs.statements(table)[0]
    assert (said.topic, said.sincere, said.true, said.possible) == ("almoner", True, True, True)
"""


def test_the_almoner_needs_only_its_file_its_audit_entry_and_its_test(tmp_path):
    unbuilt = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "jinx_envs", tmp_path / "jinx_envs", ignore=unbuilt)
    files = re.findall(r'^```python title="(.+?)"\n(.*?)^```', GUIDE, re.M | re.S)
    assert len(files) == 3
    for path, source in files:
        assert not (ROOT / path).exists()
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        numbered = re.sub(r"^    \d+,$", f"    {len(cast.CHARACTERS)},", source, flags=re.M)
        (tmp_path / path).write_text(numbered)
    shutil.copy(ROOT / "tests/town.py", tmp_path)
    (tmp_path / "tests/test_using.py").write_text(USES_IT)
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "tests"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(tmp_path), "JINX_STORIES": ""},
        capture_output=True,
        text=True,
    )
    assert "4 passed" in done.stdout, done.stdout + done.stderr
