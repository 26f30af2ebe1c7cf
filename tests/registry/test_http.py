import gzip
import json
import ssl
import time
from types import SimpleNamespace

import pytest
import trustme

from hub_client.http import client
from hub_client.http.client import HttpTransport
from hub_client.http.transport import NetworkError, Request, ResponseTooLargeError, normalize_url
from hub_client.registry.api import ApiClient, ApiError, ApiNotFoundError
from hub_core.errors import ApprovalRequiredError, SkillwardError, TrustError
from tests.support.proxy import (
    Proxy,
    StubResponse,
    drop_response,
    send_endlessly,
    send_slowly,
    send_truncated_response,
    stall_response,
)

OK = StubResponse(body=b"content")


@pytest.fixture(autouse=True)
def clear_proxy_settings(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    client._get_proxies.cache_clear()


@pytest.fixture
def stub():
    with Proxy() as proxy:
        yield proxy


@pytest.fixture
def other_stub():
    with Proxy() as proxy:
        yield proxy


def send_request(stub, method="GET", limit=1000, **fields):
    return HttpTransport(stub.url).send_request(Request(method, "file", limit, **fields))


def test_redirect_drops_token_and_netrc_is_ignored(stub, other_stub, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login ada password lovelace\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    stub.add_rule(
        "/file", StubResponse(302, headers={"Location": "/moved", "Set-Cookie": "seen=1"})
    )
    stub.add_rule("/moved", StubResponse(307, headers={"Location": f"{other_stub.url}/there"}))
    other_stub.add_rule("/there", OK)

    assert send_request(stub, token="secret").body == b"content"

    requests = [*stub.requests, *other_stub.requests]
    assert [request.headers.get("authorization") for request in requests] == [
        "Bearer secret",
        None,
        None,
    ]
    assert not any("cookie" in request.headers for request in requests)


def test_upload_does_not_follow_redirects(stub, other_stub):
    stub.add_rule("PUT", StubResponse(307, headers={"Location": other_stub.url}))

    with pytest.raises(NetworkError, match="redirect"):
        send_request(stub, "PUT", body=b"private files")

    assert other_stub.requests == []


def test_redirect_loop_fails(stub):
    stub.add_rule("/file", StubResponse(302, headers={"Location": "/file"}))

    with pytest.raises(NetworkError, match="redirects more than"):
        send_request(stub)


def test_http_proxy_is_used_but_token_is_rejected_over_plain_http(stub, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", stub.url)
    stub.add_rule("GET http://hub.example/file", OK)
    transport = HttpTransport("http://hub.example")

    assert transport.send_request(Request("GET", "file", 100)).body == b"content"
    with pytest.raises(SkillwardError, match="plain HTTP is unencrypted"):
        transport.send_request(Request("GET", "file", 100, token="secret"))
    assert len(stub.requests) == 1


def test_proxy_receives_its_decoded_credentials(stub, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", stub.url.replace("//", "//ada:p%40ss@"))
    stub.add_rule("GET http://hub.example/caf%C3%A9%20menu", OK)

    response = HttpTransport("http://hub.example").send_request(Request("GET", "café menu", 100))

    assert response.body == b"content"
    assert stub.requests[0].headers["proxy-authorization"] == "Basic YWRhOnBAc3M="


def test_loopback_request_bypasses_http_proxy(stub, other_stub, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", other_stub.url)

    send_request(stub, token="secret")

    assert (len(stub.requests), other_stub.requests) == (1, [])


def test_private_ca_is_trusted_only_when_configured(tmp_path, monkeypatch, other_stub):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(ca_file := str(tmp_path / "ca.pem"))
    with Proxy(tls=context) as tls_stub:
        tls_stub.add_rule("/file", OK)
        with pytest.raises(NetworkError, match="certificate"):
            send_request(tls_stub)
        assert (
            HttpTransport(tls_stub.url, ca_file).send_request(Request("GET", "file", 100)).status
            == 200
        )
        other_host = HttpTransport(tls_stub.url.replace("127.0.0.1", "localhost"), ca_file)
        with pytest.raises(NetworkError, match="certificate"):
            other_host.send_request(Request("GET", "file", 100))

        monkeypatch.setenv("REQUESTS_CA_BUNDLE", ca_file)
        assert send_request(tls_stub).status == 200
        tls_stub.add_rule("/file", StubResponse(302, headers={"Location": other_stub.url}))
        with pytest.raises(NetworkError, match="unsafe redirect"):
            send_request(tls_stub)


@pytest.mark.parametrize(
    "response",
    [
        StubResponse(wire=send_endlessly),
        StubResponse(body=b"x" * 1001),
        StubResponse(body=gzip.compress(bytes(50_000_000)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["endless", "one byte over", "compressed"],
)
def test_response_over_size_limit_fails(stub, response):
    stub.add_rule("/file", response)

    with pytest.raises(ResponseTooLargeError):
        send_request(stub)


@pytest.mark.parametrize("wire", [stall_response, send_slowly])
def test_stalled_or_slow_response_times_out(stub, wire, monkeypatch):
    monkeypatch.setenv("SKILLWARD_TIMEOUT", "0.3")
    stub.add_rule("/file", StubResponse(body=b"x" * 1000, wire=wire))

    with pytest.raises(NetworkError, match="timed out"):
        send_request(stub)


@pytest.mark.parametrize(
    "fault",
    [
        StubResponse(502),
        StubResponse(body=b"content", wire=send_truncated_response),
        StubResponse(wire=drop_response),
    ],
)
def test_transient_failure_is_retried(stub, fault):
    stub.add_rule("/file", OK)
    stub.add_rule("/file", fault, times=2)

    assert send_request(stub).body == b"content"


def test_endless_error_response_is_cut_off_and_retried(stub):
    def send_endless_error(write, head, body):
        write(b"HTTP/1.1 503 -\r\n\r\n")
        while True:
            write(b" " * 65536)

    stub.add_rule("/file", OK)
    stub.add_rule("/file", StubResponse(wire=send_endless_error), times=1)

    assert send_request(stub).body == b"content"


def test_post_is_not_retried_after_disconnect(stub):
    stub.add_rule("POST", StubResponse(wire=drop_response))

    with pytest.raises(NetworkError):
        send_request(stub, "POST")

    assert len(stub.requests) == 1


def test_retry_after_is_honoured_up_to_a_minute(stub, monkeypatch):
    delays = []
    # Only the client's clock: other tests' servers may still be sleeping in their threads.
    clock = SimpleNamespace(**vars(time) | {"sleep": delays.append})
    monkeypatch.setattr("hub_client.http.client.time", clock)
    stub.add_rule("POST", OK)
    stub.add_rule("POST", StubResponse(429, headers={"Retry-After": "7"}), times=1)
    assert send_request(stub, "POST").status == 200
    assert delays == [7]

    stub.add_rule("POST", StubResponse(503, headers={"Retry-After": "3600"}))
    with pytest.raises(NetworkError, match="3,600 seconds"):
        send_request(stub, "POST")


@pytest.mark.parametrize(
    ("kind", "error_type"),
    [("held", ApprovalRequiredError), ("trust", TrustError), ("not-found", ApiNotFoundError)],
)
def test_api_error_keeps_its_type_message_and_hint(stub, kind, error_type):
    problem = {"kind": kind, "message": "no", "hint": "do this"}
    stub.add_rule("/v1/thing", StubResponse(422, json.dumps({"error": problem}).encode()))

    with pytest.raises(error_type) as raised:
        ApiClient("hub", HttpTransport(stub.url)).get("thing", dict)

    assert (raised.value.message, raised.value.hint) == ("no", "do this")


def test_non_json_response_is_an_error(stub):
    api = ApiClient("hub", HttpTransport(stub.url))
    stub.add_rule("/v1/", StubResponse(200, b"<html>Sign in to the Wi-Fi"))
    with pytest.raises(SkillwardError, match="cannot be read"):
        api.get("thing", dict)

    stub.add_rule("/v1/", StubResponse(418, b"<html>\xff"))
    with pytest.raises(ApiError, match="status 418"):
        api.get("thing", dict)


def test_url_is_normalized():
    assert normalize_url(" HTTPS://Hub.Example:8443/Team/ \n") == "https://hub.example:8443/Team"


@pytest.mark.parametrize(
    "text",
    ["hub.example", "ftp://hub.example", "https://", "http://[", "http://a:b", "http://a\\b", ""],
)
def test_invalid_url_is_rejected(text):
    with pytest.raises(SkillwardError, match="not an HTTP"):
        normalize_url(text)


def test_url_with_password_is_rejected_without_echoing_it():
    with pytest.raises(SkillwardError) as raised:
        normalize_url("https://ada:lovelace@hub.example")

    assert "lovelace" not in raised.value.message
