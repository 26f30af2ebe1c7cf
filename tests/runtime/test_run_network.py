"""The filtering proxy. Every server here listens on loopback, and every other name is reserved."""

import json
import socket
import ssl
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import trustme

from hub_client.runtime.network_rules import is_local_address
from tests.support.sandbox import needs_sandbox
from tests.support.skills import write_skill

# The scanner cannot tell what this probe connects to, so it approves no further host.
PROBE = """
import json, socket, ssl, sys
from importlib import import_module

def attempt(code):
    try:
        return str(eval(code))
    except Exception as error:
        return f"failed: {error}"

print(json.dumps({name: attempt(code) for name, code in json.load(sys.stdin).items()}))
"""
NO_PROXY = {"http_proxy": "", "https_proxy": "", "no_proxy": ""}


class EchoHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.path, self.headers))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)

    def do_CONNECT(self):
        self.server.requests.append((self.path, self.headers))
        self.send_error(403)

    def log_message(self, *_):
        pass


@contextmanager
def serve_echo(context=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), EchoHandler) as server:
        server.requests = []
        if context:
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        yield server
        server.shutdown()


def install_probe(machine, *urls):
    body = "".join(f"```sh\ncurl {url}\n```\n" for url in urls)
    directory = write_skill(machine.root / "notes", body, files={"scripts/probe.py": PROBE})
    findings = machine.json("scan", directory, expect=None)["skills"][0]["findings"]
    accepted = [f"--accept={finding['id']}" for finding in findings]
    machine.run("install --agent claude-code --yes", directory, *accepted)


def run_probe(machine, options="", env=NO_PROXY, **attempts):
    result = machine.run(f"run {options} notes probe.py", stdin=json.dumps(attempts), env=env)
    return json.loads(result.stdout), result.stderr


def build_post(url, size=2, headers="{}", context="None"):
    """The result is the length of the echoed body."""
    module = "import_module('urllib.request')"
    request = f"{module}.Request({url!r}, b'x' * {size}, {headers})"
    return f"len({module}.urlopen({request}, context={context}).read())"


@needs_sandbox
def test_only_the_approved_service_is_reachable_and_refusals_are_reported(machine):
    with serve_echo() as approved, serve_echo() as other:
        url, port = f"http://127.0.0.1:{approved.server_port}/notes", other.server_port
        install_probe(machine, url, f"http://localhost:{port}/", '"$BASE_URL/notes"')
        attempts = {
            "approved": build_post(url, 3_000_000, {"Host": "other.example"}),
            "other_port": build_post(f"http://127.0.0.1:{port}/"),
            "local_name": build_post(f"http://localhost:{port}/"),
            "other_host": build_post("https://other.example/"),
            "direct": f"socket.create_connection(('127.0.0.1', {port}))",
            "lookup": "socket.getaddrinfo('direct.example', 443)",
        }

        results, stderr = run_probe(machine, **attempts)

        assert {key: value for key, value in results.items() if "failed" not in value} == {
            "approved": "3000000"
        }
        [(path, headers)] = approved.requests
        assert (path, headers["Host"]) == ("/notes", f"127.0.0.1:{approved.server_port}")
        assert other.requests == []
        text = " ".join(stderr.split())
        assert f"to 127.0.0.1:{port}: 127.0.0.1 is a local address" in text
        assert f"to localhost:{port}: " in text
        assert "to other.example:443: the host is not approved" in text
        assert "to direct.example: the host is not approved" in text
        assert f"--allow-host localhost:{port}" in text

        del attempts["other_host"], attempts["lookup"]
        results, _ = run_probe(machine, "--allow-host '*'", **attempts)
        assert other.requests == []
        results, _ = run_probe(machine, f"--allow-host localhost:{port}", **attempts)
        assert results["local_name"] == "2" and "failed" not in results["direct"]


@needs_sandbox
def test_tls_tunnel_is_refused_for_another_server_name(machine):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("localhost", "other.example").configure_cert(context)
    authority.cert_pem.write_to_path(machine.project / "ca.crt")
    client_context = "ssl.create_default_context(cafile='ca.crt')"
    install_probe(machine)
    with serve_echo(context) as server:
        destination = f"localhost:{server.server_port}"
        fronted = (
            "[s := socket.create_connection(('127.0.0.1', 31280)),"
            f" s.sendall(b'CONNECT {destination} HTTP/1.0\\r\\n\\r\\n'), s.recv(99),"
            f" {client_context}.wrap_socket(s, server_hostname='other.example')]"
        )

        results, stderr = run_probe(
            machine,
            f"--allow-host {destination}",
            matching=build_post(f"https://{destination}/", context=client_context),
            fronted=fronted,
        )

    assert results["matching"] == "2" and "failed" in results["fronted"]
    assert "its TLS handshake is for other.example" in " ".join(stderr.split())


@needs_sandbox
def test_approved_name_goes_through_the_proxy_of_the_user(machine):
    install_probe(machine, "https://api.notes.invalid/v1")
    with serve_echo() as upstream:
        url = f"http://user:secret@127.0.0.1:{upstream.server_port}"

        results, _ = run_probe(
            machine,
            env=NO_PROXY | {"http_proxy": url, "https_proxy": url},
            plain=build_post("http://API.notes.invalid/v1?page=2"),
            tunnel=build_post("https://api.notes.invalid/v1"),
            direct="import_module('http.client').HTTPSConnection('api.notes.invalid').connect()",
            subdomain=build_post("http://data.api.notes.invalid/"),
        )

    assert results["plain"] == "2" and "502" in results["tunnel"] and "403" in results["subdomain"]
    paths = [path for path, _ in upstream.requests]
    assert paths == ["http://api.notes.invalid/v1?page=2", *["api.notes.invalid:443"] * 2]
    assert upstream.requests[1][1]["Proxy-Authorization"] == "Basic dXNlcjpzZWNyZXQ="
    invalid = machine.run("run --allow-host https://a.example/ notes probe.py", expect=1)
    assert "is not a host" in invalid.stderr


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.2", "0.0.0.0", "10.1.2.3", "100.64.0.1", "169.254.1.1", "224.0.0.1", "::1"),
        *("::", "fe80::1%lo", "fd00::1", "::ffff:127.0.0.1", "64:ff9b::a01:203", "2002:a01:203::"),
    ],
)
def test_every_form_of_a_local_address_is_recognized(address):
    assert is_local_address(address)


def test_public_address_is_local_only_on_an_interface_of_this_machine(monkeypatch):
    assert not any(map(is_local_address, ["11.0.0.1", "::ffff:11.0.0.1", "2a00::1"]))
    interface = type("Address", (), {"family": socket.AF_INET, "address": "11.0.0.1"})
    monkeypatch.setattr("psutil.net_if_addrs", lambda: {"eth0": [interface]})
    assert is_local_address("11.0.0.1")
