"""Records a release's surface and playthroughs in its own folder. What is there already stays.

Run it with that release's packages on the path: PYTHONPATH=tests python -m golden.make COMMIT
"""

import argparse
from contextlib import suppress
from pathlib import Path
from random import Random

import jinx_agents
import jinx_envs
from golden import clocktower_cases, promises, replay, small_cases, store, transcript

SMALL_BATCH = {"games": 3, "steps": 120}  # for uncompiled rules


def _agents_for(case):
    game, names = replay.deal(case).game, []
    for name in jinx_agents.agent_names(game.name):
        with suppress(ValueError):  # it does not play these options
            jinx_agents.load(game, name)
            names.append(name)
    return names


def record(game, folder):
    rng = Random(f"{folder.name} {game}")
    if game == "clocktower":
        games, batches = clocktower_cases.games(rng), clocktower_cases.batches(rng)
    else:
        games, batches = small_cases.games(game, rng), small_cases.batches(game, rng)
    batches += [{**case, **SMALL_BATCH, "uncompiled": True} for case in batches[:2]]
    for number, case in enumerate(games):
        case["table"] = replay.play(case)
        # Clocktower has so many games that they take turns at the dearer checks.
        if game != "clocktower" or number % 3 == 0 or "max_cycles" in case["options"]:
            case["parallel"] = replay.play_parallel(case)
        case["agents"] = replay.agent_sums(case, _agents_for(case))
    for case in batches:
        case["batch"] = replay.play_batch(case)
    store.write(folder / f"{game}.games.jsonl", games)
    store.write(folder / f"{game}.batches.jsonl", batches)
    lines = transcript.game_lines(games[0])
    (folder / f"{game}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")
    print(f"{game}: {len(games)} games and {len(batches)} batches")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("release", help="the release's commit, which names the folder")
    folder, root = store.RELEASES / parser.parse_args().release, Path(jinx_envs.__file__).parents[1]
    print(f"recording the code in {root}")
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / "surface.jsonl").exists():
        store.write_surface(folder / "surface.jsonl", promises.promised(root))
    for game in jinx_envs.game_names():
        if not (folder / f"{game}.txt").exists():
            record(game, folder)


if __name__ == "__main__":
    main()
