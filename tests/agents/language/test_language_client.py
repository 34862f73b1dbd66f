"""The client against a mock server on loopback."""

import json
import logging
import pickle
import sys
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jinx_agents.language import LanguageAgent, OpenAIChat, Usage, read_transcript
from jinx_agents.language.client import ServerNotice
from jinx_app.cli import main
from jinx_benchmarks.matches import evaluate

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
        status, given, wait = status if isinstance(status, tuple) else (status, None, None)
        body = {"error": {"message": f"refused {key}"}}
        if status == 200:
            body = {"choices": [{"message": {"content": f"You sent {key}.\nAction: guess 42"}}]}
        if status == "parts":
            parts = [{"type": "thinking", "thinking": "guess 7"}, {"type": "text", "text": "42"}]
            body = {"choices": [{"message": {"content": parts}}]}
        data = json.dumps(given or body).encode()
        self.send_response(200 if status in ("odd", "parts") else status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        if given is None:
            self.send_header("Retry-After-Ms", "1")
        elif wait:
            self.send_header("Retry-After", wait)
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


def completion(content, ending="stop", usage=None, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": ending}
    return 200, {"choices": [choice], "usage": usage}, None


def play(model, folder):
    """One guess. Returns the calls that the model was charged with."""
    agent = LanguageAgent(model, transcripts=folder / "said")
    assert evaluate("guess", agent, games=1, tiers=0).replaced == 0
    return read_transcript(next((folder / "said").iterdir()))


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr("jinx_agents.language.client.pause", (seconds := []).append)
    return seconds


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        (completion("Action: guess 15", "length"), "cut off at the limit"),
        (completion("Action: guess 15", "MAX_TOKENS"), "cut off at the limit"),
        (completion(None, "length", reasoning_content="Action: 7"), "Reasoning used up"),
        (completion(None, refusal="I do not gamble."), "refusal: 'I do not gamble.'"),
        (completion("Action: guess 1", "content_filter"), "content filter"),
    ],
)
def test_an_unfinished_reply_is_asked_for_again_and_its_cause_kept(server, tmp_path, first, cause):
    server.script = [first]
    calls = play(OpenAIChat("tiny"), tmp_path)
    assert [call["action"] for call in calls] == [None, "guess 42"]
    assert cause in calls[0]["problem"]


@pytest.mark.filterwarnings("ignore:tiny is busy")
@pytest.mark.parametrize(
    ("fault", "times", "least"),
    [
        ((429, {"error": "slow down"}, None), 12, 200),
        ((429, {"error": "slow down"}, "900"), 5, 4500),
        ((200, {"error": {"code": 429, "message": "busy"}}, None), 12, 200),
        ((200, {"choices": [{"message": {}, "error": {"message": "Rate limit"}}]}, None), 12, 200),
        (completion("Action: guess 1", "error"), 3, 2),
        (completion("Action: guess 1", "abort"), 3, 2),
        ((529, {"error": "overloaded"}, None), 12, 200),
        ((503, {"error": "loading"}, "30"), 5, 150),
        ((200, {"choices": []}, None), 3, 2),
    ],
)
def test_the_server_s_fault_is_waited_out(server, tmp_path, pauses, fault, times, least):
    server.script = [fault] * times
    assert [call["action"] for call in play(OpenAIChat("tiny"), tmp_path)] == ["guess 42"]
    assert sum(pauses) >= least


@pytest.mark.parametrize(("error", "wait"), [("insufficient_quota", None), ("rate limit", "61")])
def test_what_patience_cannot_cure_stops_at_once(server, pauses, error, wait):
    server.script = [(429, {"error": {"code": error}}, wait)]
    with pytest.raises(ConnectionError, match=error):
        OpenAIChat("tiny", patience=60)("Hi")
    assert pauses == []


def test_any_argument_is_sent(server):
    OpenAIChat("tiny", top_k=20, extra_body={"min_p": 0.1}, extra_query={"v": "1"})("Hi")
    (request,) = server.requests
    assert (request["top_k"], request["min_p"], request["path"][-4:]) == (20, 0.1, "?v=1")


def test_a_prompt_that_the_server_cut_short_is_warned_of(server, recwarn):
    counts = [{"prompt_tokens": count, "completion_tokens": 1} for count in (6000, 4096)]
    server.script = [completion("Hi", usage=usage) for usage in counts]
    model, prompt = OpenAIChat("tiny"), "player_1 votes yes. " * 1000
    model(prompt)
    assert not [each for each in recwarn if each.category is ServerNotice]
    with pytest.warns(ServerNotice, match="read 4,096 tokens"):
        model(prompt)


def test_a_reply_is_held_to_a_schema_and_its_tokens_are_counted(server, tmp_path):
    usage = {"prompt_tokens": 300, "completion_tokens": 9}
    usage["prompt_tokens_details"] = {"cached_tokens": 256}
    server.script = [completion('{"reasoning": "not 7", "action": "guess 9"}', usage=usage)]
    (call,) = play(OpenAIChat("tiny"), tmp_path)
    assert (call["action"], Usage(**call["usage"])) == ("guess 9", Usage(1, 300, 9, 256))
    schema = server.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["action"]["enum"] == [f"guess {n}" for n in range(1, 301)]


def test_a_server_without_schemas_is_sent_none_again(server):
    server.script = [400]
    assert evaluate("guess", f"openai:tiny@{server.url}", games=2, tiers=0).replaced == 0
    assert ["response_format" in request for request in server.requests] == [True, False, False]
