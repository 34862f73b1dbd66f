"""A study's server in this process, and scripts that stand in for its participants."""

import csv
import random
import time

from browsing import DESKTOP, PHONE, fits, photograph
from fastapi.testclient import TestClient
from serving import Server

from jinx_app.study import api
from jinx_app.study.config import read_study
from jinx_app.web.server import make_app


class Site(Server):
    """The study's app in this process. `sent` collects every reply."""

    def __init__(self, config):
        lobby, routes = api.open_study(read_study(config))
        self.database, self.host_token, self.sent = lobby.database, lobby.host_token, []
        self.http = TestClient(make_app(lobby, routes), client=("203.0.113.9", 1)).__enter__()

    def kill(self):
        self.http.__exit__(None, None, None)
        self.database.close()

    def call(self, *request, **more):
        reply = super().call(*request, **more)
        self.sent.append(reply.text)
        return reply


def knock(site, name, consent=True):
    token = site.call("", "study/about").json()["token"]
    return token, site.call(token, "study/join", {"id": name, "consent": consent})


def join(site, name):
    token, reply = knock(site, name)
    reply.raise_for_status()
    return token


def people(site):
    return site.call(site.host_token, "progress").json()["participants"]


def on_disk(folder):
    return b"".join(path.read_bytes() for path in folder.glob("study.sqlite*"))


def look(page, name):
    for label, size in (("desktop", DESKTOP), ("phone", PHONE)):
        page.set_viewport_size(size)
        assert fits(page)
        photograph(page, f"study-{name}-{label}")


def reach(page, stage):
    page.wait_for_selector(f"#content[data-stage={stage}]")


def play_out(site, seats):
    """Play these seats at random until their games are over, and return their last views."""
    luck, views = random.Random(0), {}
    while len(views) < len(seats):
        for seat in set(seats) - set(views):
            view = site.call(seat, "seat/view").json()
            if view.get("over"):
                views[seat] = view
            elif view.get("legal"):
                action = luck.choice(view["legal"])["action"]
                site.call(seat, "seat/move", {"turn": view["turn"], "action": action})
            else:
                time.sleep(0.02)
    return [views[seat] for seat in seats]


def sheet(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
