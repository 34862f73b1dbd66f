"""What conversations and concurrency save: `python -m jinx_benchmarks.experiments.language_costs`.

No real model plays: the moves are those of bots, and a server on loopback only waits and bids.
"""

import json
import multiprocessing
import random
import re
import time
from argparse import ArgumentParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import mean
from typing import Any
from zlib import crc32

import numpy as np

from jinx_agents.language import LanguageAgent, OpenAIChat
from jinx_benchmarks.chats import chats
from jinx_benchmarks.matches import evaluate
from jinx_benchmarks.playing import play_games
from jinx_envs import make_game
from jinx_envs.engine.runtime.batch import game_seeds
from jinx_envs.engine.runtime.policy import find_agent

DELAY = 0.2
GAMES = 32


def text_sent(agent: str, games: int) -> dict[str, list[int]]:
    """For each 7-seat game, what language seats would be sent to make `agent`'s moves."""
    game, seeds = make_game("clocktower"), game_seeds(0, games)
    played = play_games(game, [find_agent(game, agent)], seeds, np.zeros_like, range(games))
    found: dict[str, list[int]] = {"calls": [], "standing alone": [], "new in conversations": []}
    for record in played.records.values():
        prompts = [chat["messages"][0]["content"] for chat in chats(record)]
        # Each message is new once, and from then on part of the unchanged start.
        messages = [each for chat in chats(record, True) for each in chat["messages"]]
        found["calls"].append(len(prompts))
        found["standing alone"].append(sum(map(len, prompts)))
        found["new in conversations"].append(sum(len(each["content"]) for each in messages))
    return found


class _SlowBidder(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = request["messages"][-1]["content"]
        most = int(re.findall(r"Bid up to (\d+)", prompt)[-1])
        bid = random.Random(crc32(prompt.encode())).randint(0, (most + 1) // 2)
        body = json.dumps({"choices": [{"message": {"content": f"Action: bid {bid}"}}]}).encode()
        time.sleep(DELAY)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments: Any, **more: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 4 * GAMES


def time_concurrency(repeats: int) -> None:
    with _Server(("127.0.0.1", 0), _SlowBidder) as server:
        # In a process of its own, so that its work is not counted as the client's.
        child = multiprocessing.get_context("fork").Process(target=server.serve_forever)
        child.start()
        try:
            model = OpenAIChat("slow", f"http://127.0.0.1:{server.server_port}/v1")
            evaluate("auction", LanguageAgent(model), games=1)  # imports and compiles
            results, slowest = [], 0.0
            for limit in (1, *[GAMES] * repeats):
                agent = LanguageAgent(model, concurrency=limit)
                began, cpu = time.perf_counter(), time.process_time()
                results.append(evaluate("auction", agent, games=GAMES))
                seconds, cpu = time.perf_counter() - began, time.process_time() - cpu
                slowest = slowest or seconds
                print(
                    f"concurrency {limit}: {agent.ledger.total.calls} calls in {seconds:.2f} s "
                    f"({cpu:.2f} s of CPU), {slowest / seconds:.1f} times as fast; "
                    f"same result: {results[-1] == results[0]}"
                )
        finally:
            child.terminate()


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("text", "concurrency"))
    parser.add_argument("--repeats", type=int, default=5, help="games for text, else timings")
    args = parser.parse_args()
    if args.measure == "concurrency":
        time_concurrency(args.repeats)
        return
    for agent in ("random", "scripted"):
        for name, values in text_sent(agent, args.repeats).items():
            print(f"{agent}, {name}: {mean(values):,.0f} ({min(values):,} to {max(values):,})")


if __name__ == "__main__":
    main()
