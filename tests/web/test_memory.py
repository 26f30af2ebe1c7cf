"""Idle and concurrent connections to large pages must not increase the server's memory use."""

import socket
from contextlib import ExitStack

import psutil
import pytest
import requests

from tests.support.machine import Machine
from tests.support.server import Server
from tests.support.skills import write_skill

MIB = 1024 * 1024
CONNECTION_COUNT = 20


def build_text(character):
    return (character * 3_999 + "\n") * 2_400


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    root = tmp_path_factory.mktemp("memory")
    # With one malloc arena, RSS follows live memory and not the number of threads.
    with Server(root, env={"MALLOC_ARENA_MAX": "1"}) as server:
        author = server.connect_publisher(Machine(tmp_path_factory.mktemp("author")))
        for files in (
            {"a.csv": build_text(","), "b.csv": build_text(";")},
            {"a.csv": build_text("."), "b.csv": build_text(";")},
            {"a.csv": build_text(","), "b.csv": build_text("."), "empty.txt": ""},
        ):
            author.run("publish", write_skill(root / "large", files=files))
        server.skill_path = f"/skills/{author.owner}/large"
        server.author = author
        yield server


@pytest.mark.parametrize("page", ["raw/a.csv", "files/a.csv", "compare?old=1.0.0&new=1.0.1"])
def test_idle_connections_hold_no_large_buffers(registry, page):
    path = f"{registry.skill_path}/{page}"
    assert len(requests.get(registry.url + path, timeout=120).content) > 2 * MIB
    process = psutil.Process(registry.process.pid)
    initial_rss = process.memory_info().rss

    with ExitStack() as stack:
        connections = [stack.enter_context(socket.socket()) for _ in range(CONNECTION_COUNT)]
        for connection in connections:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(300)
            connection.connect(("127.0.0.1", registry.port))
            connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert {connection.recv(12) for connection in connections} == {b"HTTP/1.1 200"}
        assert process.memory_info().rss - initial_rss < 80 * MIB


def test_streamed_and_spooled_responses_are_complete(registry):
    def get_text(page):
        return requests.get(f"{registry.url}{registry.skill_path}/{page}", timeout=120).text

    assert get_text("raw/a.csv") == build_text(",")
    assert get_text("raw/empty.txt") == ""
    assert get_text("files/a.csv").count("," * 3_999) == 1_000
    assert "too large to compare" in get_text("compare?old=1.0.1&new=1.0.2")


def test_stalled_uploads_hold_no_large_buffers(registry):
    head = (
        f"PUT /v1{registry.skill_path}/releases/2.0.0 HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: Bearer {registry.author.token}\r\nContent-Length: {70 * MIB}\r\n\r\n"
    )
    process = psutil.Process(registry.process.pid)
    initial_rss = process.memory_info().rss

    with ExitStack() as stack:
        for _ in range(5):
            connection = stack.enter_context(socket.create_connection(("127.0.0.1", registry.port)))
            connection.sendall(head.encode() + bytes(60 * MIB))
        assert process.memory_info().rss - initial_rss < 80 * MIB
