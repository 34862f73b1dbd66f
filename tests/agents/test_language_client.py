"""The client against a mock server on loopback."""

import json
import logging
import pickle
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jinx_agents.language import LanguageAgent, OpenAIChat
from jinx_app.cli import main

KEY = "sk-made-up-0123456789"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, key = self.server, self.headers["Authorization"]
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append({**request, "key": key, "path": self.path})
        status = server.script.pop(0) if server.script else 200
        if status == "hang":
            server.done.wait(30)
            return
        body = {"error": {"message": f"refused {key}"}}
        if status == 200:
            body = {"choices": [{"message": {"content": f"You sent {key}.\nAction: guess 42"}}]}
        if status == "parts":
            parts = [{"type": "thinking", "thinking": "guess 7"}, {"type": "text", "text": "42"}]
            body = {"choices": [{"message": {"content": parts}}]}
        data = json.dumps(body).encode()
        self.send_response(200 if status in ("odd", "parts") else status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.script, server.done = [], [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.done.set()
        server.shutdown()


def test_a_busy_server_is_asked_again(server):
    server.script = [429, 503]
    assert OpenAIChat("tiny", server.url, temperature=0.5)("Hi").endswith("Action: guess 42")
    request = {
        "model": "tiny",
        "messages": [{"role": "user", "content": "Hi"}],
        "temperature": 0.5,
        "key": f"Bearer {KEY}",
        "path": "/v1/chat/completions",
    }
    assert server.requests == [request] * 3


def test_a_reply_in_parts_is_its_text_alone(server):
    server.script = ["parts"]
    assert OpenAIChat("model")("Choose.") == "42"


def test_a_silent_server_times_out(server):
    server.script = ["hang"]
    with pytest.raises(ConnectionError, match="Timeout"):
        OpenAIChat("tiny", server.url, timeout=0.2, retries=0)("Hi")


def test_a_local_server_needs_no_key(server, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert OpenAIChat("tiny", server.url)("Hi").startswith("You sent Bearer none.")


@pytest.mark.parametrize("status", [401, 500, "odd"])
def test_a_key_echoed_in_an_error_reaches_no_traceback_log_or_pickle(server, caplog, status):
    caplog.set_level(logging.DEBUG)
    server.script = [status] * 2
    model = OpenAIChat("tiny", server.url, retries=1)
    with pytest.raises(ConnectionError, match=r"refused Bearer \[key\]") as caught:
        model("Hi")
    assert caught.value.__context__ is None
    assert caplog.text
    assert KEY not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert KEY.encode() not in pickle.dumps([LanguageAgent(model), caught.value])


def test_the_commands_print_and_save_no_key(server, capsys, tmp_path):
    game = ["guess", "--set", "tiers=0", "--games", "2", "--json"]
    assert main(["evaluate", *game, "openai:org/tiny:v1@2"]) == 0
    assert {request["model"] for request in server.requests} == {"org/tiny:v1@2"}
    server.script = [200, 401]
    assert main(["tournament", *game, "--workers", "1", f"openai:tiny@{server.url}", "random"]) == 2
    out, err = capsys.readouterr()
    assert json.loads(out)["replaced"] == 0
    assert "refused Bearer [key]" in err
    saved = "".join(path.read_text() for path in tmp_path.rglob("*.json*"))
    assert "You sent Bearer [key]." in saved
    assert KEY not in out + err + saved


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        (None, "set OPENAI_BASE_URL"),
        ("127.0.0.1:8000", "http or https"),
        (f"http://me:{KEY}@127.0.0.1/v1", "no password"),
        (f"http://127.0.0.1/v1?key={KEY}", "no password"),
    ],
)
def test_there_is_no_default_host_and_no_secret_in_a_url(monkeypatch, url, cause):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    with pytest.raises(ValueError, match=cause) as caught:
        OpenAIChat("tiny", url)
    assert KEY not in str(caught.value)


def test_a_missing_library_names_the_extra(server, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "openai", None)
    assert main(["evaluate", "guess", f"openai:tiny@{server.url}"]) == 2
    assert "[llm]" in capsys.readouterr().err
