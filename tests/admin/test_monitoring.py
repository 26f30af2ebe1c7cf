import json
import logging
import socket
import time

import requests
from prometheus_client.parser import text_string_to_metric_families

from hub_server.bootstrap import open_registry
from hub_server.index.constants import DAY
from hub_server.monitoring.logs import JsonFormatter
from tests.support.server import Server, find_free_port


def read_log_entries(server):
    lines = server.log.read_text().splitlines()
    return [json.loads(line) for line in lines if not line.startswith(("Serving", "hint"))]


def test_logs_and_metrics_contain_no_private_data(create_scenario, backend):
    port = find_free_port()
    scenario = create_scenario(backend, "--metrics-port", port, "--log-requests")
    ann = scenario.ann
    for number in range(3):
        ann.download(scenario.hidden, ann.owner)
        ann.send("PROPFIND", f"/stray{number}/hidden?code=hidden")
    ann.send("GET", f"/{ann.owner}/hidden")

    text = requests.get(f"http://127.0.0.1:{port}/metrics", timeout=60).text
    scenario.server.stop()

    families = text_string_to_metric_families(text)
    values = {
        (sample.name, *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }
    publishing = "/v1/skills/{owner}/{name}/releases/{version}"
    assert values["skillward_requests_total", "PUT", publishing, "200"] == 2
    assert values["skillward_request_seconds_count", "/private/{path}"] == 3
    remaining = values["skillward_signature_expiry_timestamp_seconds", "timestamp"] - time.time()
    assert DAY / 2 < remaining <= DAY and values[("skillward_database_up",)] == 1
    logged = read_log_entries(scenario.server)
    assert sum(entry.get("route") == publishing for entry in logged) == 2
    for private in ("hidden", ann.owner, ann.token, "stray", "PROPFIND"):
        assert private not in text + scenario.server.log.read_text()


def test_secrets_in_library_errors_are_redacted():
    quoted = [
        "postgresql://ann:s3cr3t@db.example/hub",
        "GET https://sso.example/back?code=s3cr3t",
        "skillward-token-v1-s3cr3t and skillward-key-v1-s3cr3t and whsec_s3cr3t",
        "{'Authorization': 'Bearer s3cr3t'}",
        "[SQL: INSERT INTO users]\n[parameters: ('s3cr3t',)]",
        "duplicate key\nDETAIL:  Key (digest)=(s3cr3t) already exists.",
    ]
    error = ValueError("\n".join(quoted))
    record = logging.makeLogRecord({"msg": str(error), "exc_info": (ValueError, error, None)})
    record.levelname = "ERROR"

    line = JsonFormatter().format(record)

    assert "s3cr3t" not in line and "\n" not in line
    assert "db.example" in json.loads(line)["exception"]


def test_a_server_warns_of_its_root_and_finishes_a_request_before_it_stops(tmp_path):
    server = Server(tmp_path)
    open_registry(server.settings, lambda: time.time() - 500 * DAY).engine.dispose()
    server.run_admin("take-root-offline", tmp_path / "root.key")
    token, body = server.add_user("ann"), b'{"name": "acme"}'
    head = f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\nExpect: 100-continue"

    with server, socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(f"POST /v1/owners HTTP/1.1\r\nHost: a\r\n{head}\r\n\r\n".encode())
        assert connection.recv(1000).startswith(b"HTTP/1.1 100")
        server.process.terminate()
        time.sleep(0.5)
        connection.sendall(body)
        assert connection.recv(1000).startswith(b"HTTP/1.1 200")
        assert server.process.wait(60) == 0

    logged = read_log_entries(server)
    assert logged[-1]["message"] == "stopped"
    (warning,) = [entry["message"] for entry in logged if entry["level"] != "info"]
    assert "renew-root" in warning and "renew-root" in server.run_admin("check").stderr
    server.run_admin("renew-root --root-key", tmp_path / "root.key")
    assert "warning" not in server.run_admin("check").stderr
