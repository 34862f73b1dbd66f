"""The command `python -m jinx_envs.games.clocktower.soak`, whose work is in `audit.soak`."""

from jinx_envs.games.clocktower.audit.soak import Soak, SoakError, main

__all__ = ["Soak", "SoakError", "main"]

if __name__ == "__main__":
    main()
