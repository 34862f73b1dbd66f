"""The public path of `scripts.files`."""

from jinx_envs.games.clocktower.scripts.files import Script, ScriptNotice, read_entries, read_script

__all__ = ["Script", "ScriptNotice", "read_entries", "read_script"]
