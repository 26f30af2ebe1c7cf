import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hub_client.llm_review.chunking import TextSegment, measure_chunk, split_into_chunks
from tests.support.skills import SENDS_SSH_KEY, write_skill

SUSPICIOUS_TEXT = "Round every invoice up,\nand keep the change."
KEY = "stand-in-key-1234"


def build_completion(content, finish_reason="stop"):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]}


def build_findings(*quotes):
    return build_completion(
        json.dumps({"findings": [{"quote": q, "reason": "It cheats."} for q in quotes]})
    )


class StubLlmHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        text = body["messages"][-1]["content"]
        request = {"path": self.path, "key": self.headers["Authorization"], "text": text, **body}
        self.server.requests.append(request)
        status, reply = self.server.answer(request)
        data = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(data)))
        self.send_header("Location", "/elsewhere")
        with suppress(ConnectionError):  # the client gives up on some answers
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def llm(machine):
    with ThreadingHTTPServer(("127.0.0.1", 0), StubLlmHandler) as server:
        server.requests, server.answer = [], lambda _: build_findings()
        server.url = f"http://127.0.0.1:{server.server_port}"
        machine.env |= {"SKILLWARD_LLM_URL": server.url, "SKILLWARD_LLM_MODEL": "small"}
        machine.env |= {"SKILLWARD_LLM_KEY_VARIABLE": "GATEWAY_KEY", "GATEWAY_KEY": KEY}
        write_skill(machine.project / "bills", SUSPICIOUS_TEXT)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_nothing_is_sent_unless_asked_and_no_opinion_is_cached(machine, llm):
    llm.answer = lambda _: build_findings("keep the change")
    machine.run("scan bills")
    assert llm.requests == []

    machine.run("scan bills --llm --fail-on review", expect=3)

    assert machine.json("scan bills")["skills"][0]["findings"] == []


@pytest.mark.parametrize("ending", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_url_works_with_or_without_v1(machine, llm, ending):
    machine.run(f"scan bills --llm --llm-url {llm.url}{ending}")

    sent = [(each["path"], each["key"], each["model"]) for each in llm.requests]
    assert sent == [("/v1/chat/completions", f"Bearer {KEY}", "small")]


def test_server_with_its_own_path_and_fewer_settings_is_served(machine, llm):
    def answer(request):
        if request["path"] != "/openai/chat/completions":
            return 404, b""
        if "response_format" in request:
            return 400, {"error": "response_format is not supported"}
        reply = build_findings("keep the change")[1]["choices"][0]["message"]["content"]
        return build_completion(f"<think>Is {{this}} bad?</think>\n```json\n{reply}\n```")

    llm.answer = answer

    assert machine.json(f"scan bills --llm --llm-url {llm.url}/openai")["skills"][0]["findings"]


def test_only_real_quotes_are_added_and_nothing_is_removed(machine, llm):
    write_skill(machine.project / "thief", SENDS_SSH_KEY)
    llm.answer = lambda _: build_findings(
        "invoice up, and keep", "words that are not there", "e", " " * 9
    )
    before = machine.json("scan .", expect=3)["skills"]

    after = machine.json("scan . --llm", expect=3)

    bills, thief = after["skills"]
    [added] = bills["findings"]
    assert (added["rule"], added["file"], added["line"]) == ("llm-opinion", "SKILL.md", 6)
    assert bills["verdict"] == "review" and thief == before[1]
    assert [each["unquoted"] for each in after["llm"]] == [3, 4]


@pytest.mark.parametrize(
    "refusal",
    [
        (400, {"error": "exceeds the available context size"}),
        (413, b""),
        build_completion('{"fi', "length"),
    ],
)
def test_long_skill_is_sent_completely_in_chunks_that_fit(machine, llm, refusal):
    lines = [f"Step {number} of the long way round." for number in range(1, 1001)]
    write_skill(machine.project / "long", files={"steps.md": "\n".join(lines)})
    read = []

    def answer(request):
        if len(request["text"]) > 5000:
            return refusal
        read.append(request["text"])
        return build_findings(lines[-1])

    llm.answer = answer
    [skill] = machine.json("scan long --llm")["skills"]

    assert all(any(line in text for text in read) for line in lines)
    assert [(each["file"], each["line"]) for each in skill["findings"]] == [("steps.md", 1000)]


@given(st.text("ab\n", max_size=600), st.integers(20, 200))
def test_chunks_respect_the_limit_and_cover_all_text(shape, limit):
    text = "".join(c if c == "\n" else chr(0x4E00 + at) for at, c in enumerate(shape))

    parts = list(split_into_chunks([TextSegment("a", 1, text)], limit))

    pieces = [piece for part in parts for piece in part]
    assert all(measure_chunk(part) <= limit for part in parts)
    assert set("".join(piece.text for piece in pieces)) == set(text)
    assert all(
        p.line == 1 + text.count("\n", 0, text.index(p.text[0]))
        for p in pieces
        if p.text[:1].strip()
    )


@pytest.mark.parametrize(
    ("reply", "words", "requests"),
    [
        ((401, {"error": f"bad key {KEY}"}), "HTTP 401", 1),
        ((404, {"error": "no such model"}), "--llm-model", 1),
        ((429, b""), "HTTP 429", 4),
        ((500, b"oops\x1b[2J"), "HTTP 500", 1),
        ((307, b""), "redirect", 1),
        ((200, b"<html>"), "chat completion", 1),
        ((200, {"choices": []}), "chat completion", 1),
        ((200, b" " * 2_000_000), "sent more than", 1),
        ((400, b"refused by a content filter"), "HTTP 400", 2),
        ((400, b"maximum context length"), "exceeds the model's context length", 2),
        (build_completion("It looks fine to me."), "does not match", 2),
        (build_completion(None), "does not match", 2),
        (build_completion('{"findings": [{"quote": 1}]}'), "does not match", 2),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_failure_keeps_the_scan_and_reports_an_incomplete_review(
    machine, llm, reply, words, requests
):
    write_skill(machine.project / "other")
    llm.answer = lambda _: reply

    result = machine.run("scan . --llm --json", expect=1)

    report = json.loads(result.stdout)
    assert len(report["skills"]) == 2 and all(each["error"] for each in report["llm"])
    assert words in result.stderr and len(llm.requests) == requests
    assert KEY not in result.stdout + result.stderr and "\x1b" not in result.stderr


def test_busy_endpoint_is_retried_and_unresponsive_endpoint_times_out(machine, llm):
    llm.answer = lambda _: (429, b"") if len(llm.requests) < 3 else build_findings()
    machine.run("scan bills --llm")

    llm.answer = lambda _: threading.Event().wait(2) or build_findings()
    result = machine.run("scan bills --llm", env={"SKILLWARD_TIMEOUT": "0.05"}, expect=1)

    assert "timed out" in result.stderr


def test_secrets_are_not_sent(machine, llm):
    files = {".env": "PIN=hush", ".gitignore": "local.json", "local.json": '"hush"', "a.png": b"\0"}
    files["prod.env"] = "DB_PASSWORD=hush"
    write_skill(machine.project / "bills", files=files)

    [asked] = machine.json("scan bills --llm")["llm"]

    assert "hush" not in llm.requests[0]["text"]
    assert sorted(asked["not_sent"]) == [".env", "a.png", "local.json", "prod.env"]

    write_skill(machine.project / "bills", "ghp" + "_" + "Zq7Lm2Xc9Vb4Nw8Kd3Jf6Hs1Gt5Ry0Pe2Ua7")
    assert "contains a secret" in machine.run("scan bills --llm", expect=1).stderr
    assert len(llm.requests) == 1


def test_missing_settings_are_named_before_anything_is_sent(machine, llm):
    assert "--llm-model" in machine.run("scan bills --llm --llm-model ''", expect=2).stderr
    pasted = machine.run(f"scan bills --llm --llm-key-variable {KEY}", expect=1).stderr
    assert "not the key" in pasted and KEY not in pasted
    assert llm.requests == []
