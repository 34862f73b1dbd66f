"""Starts the real `jinx serve` or `jinx study` on loopback, and speaks to it as a page does."""

import random
import re
import subprocess
import sys
import time

import httpx

QUICK = ("--pace", "0", "--night-step", "0.3")


class Server:
    """`Server("serve", "--database", path, *QUICK)`. `printed` is its first lines of output."""

    def __init__(self, *words, port=0, cwd=None, **popen):
        self.words, self.cwd = [str(word) for word in words], cwd
        command = [sys.executable, "-m", "jinx_app", *self.words, "--port", str(port)]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, cwd=cwd, **popen
        )
        self.printed, found = "", None
        while not found:
            line = self.process.stdout.readline()
            assert line, "the server stopped"
            self.printed += line
            found = re.search(r"(http://127\.0\.0\.1:(\d+))\S*#(\S+)", line)
        self.address, self.port, self.host_token = found[1], int(found[2]), found[3]
        self.http = httpx.Client(base_url=self.address, timeout=180, trust_env=False)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def kill(self):
        self.http.close()
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()

    def restarted(self):
        self.kill()
        return Server(*self.words, port=self.port, cwd=self.cwd)

    def call(self, token, path, body=None, method=None):
        method = method or ("GET" if body is None else "POST")
        headers = {"authorization": f"Bearer {token}"}
        return self.http.request(method, f"/api/{path}", json=body, headers=headers)

    def table(self, game, agents, names=None, **options):
        """Make a table with an agent's name, or None for a person, in each seat. Returns it."""
        names = names or [f"Seat {seat + 1}" for seat in range(len(agents))]
        seats = [{"name": name, "agent": agent} for name, agent in zip(names, agents, strict=True)]
        wanted = {"game": game, "options": options, "seats": seats}
        return self.call(self.host_token, "host/tables", wanted).raise_for_status().json()

    def link(self, table, seat):
        return f"{self.address}/play.html#{table['seats'][seat]['token']}"

    def turn(self, token):
        """Wait until the seat is asked to move or the game is over, and return its view."""
        tag = ""
        while True:
            reply = self.call(token, f"seat/view?tag={tag}")
            if reply.status_code == 429:
                time.sleep(0.2)
                continue
            view = reply.raise_for_status().json()
            if view["legal"] or view["over"]:
                return view
            tag = view["tag"]

    def finish(self, token, seed=0):
        """Play a seat at random to the end, and return its last view."""
        luck = random.Random(seed)
        while not (view := self.turn(token))["over"]:
            action = luck.choice(view["legal"])["action"]
            self.call(token, "seat/move", {"turn": view["turn"], "action": action})
        return view
