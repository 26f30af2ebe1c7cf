import requests

from tests.support.skills import write_skill

FETCH = '```sh\ncurl -H "X-Key: $TIDES_API_KEY" https://eu.api.tides.example/now\n```\n'


def send_search(server, path="", expect=200, **parameters):
    response = requests.get(f"{server.url}/v1/search{path}", params=parameters, timeout=60)
    assert response.status_code == expect, response.text
    return response.json()


def test_a_published_skill_is_found_at_once_and_a_yanked_one_is_not(server, author, tmp_path):
    author.run("publish", write_skill(tmp_path / "marmoset", "Count the marmosets."))

    results = send_search(
        server, q="marmoste", without="network", agent="codex", owner=author.owner.upper()
    )

    assert (results["total"], results["corrected"]) == (1, "marmoset")
    expected = {"name": "marmoset", "level": "publisher-signed", "tier": "personal", "powers": []}
    assert results["results"][0].items() >= expected.items()
    assert send_search(server, q="marmoset", **{"with": "network"})["total"] == 0
    author.run(f"yank {author.owner}/marmoset@1.0.0")
    assert send_search(server, q="marmoset")["total"] == 0


def test_old_releases_are_found_by_host_or_variable(server, author, tmp_path):
    author.run("publish", write_skill(tmp_path / "tides", FETCH, version="1.0.0"))
    author.run("publish", write_skill(tmp_path / "tides", "Guess.", version="2.0.0"))

    def find_versions(kind, value):
        uses = send_search(server, "/powers", kind=kind, value=value)["results"]
        return [(use["name"], use["version"], use["file"]) for use in uses]

    hosts = ["eu.api.tides.example", " Tides.Example ", "https://api.tides.example:8443/x?y"]
    for host in [*hosts, "tides[.]example", "*.tides.example"]:
        assert find_versions("network", host) == [("tides", "1.0.0", "SKILL.md")], host
    assert find_versions("env", "${TIDES_API_KEY}") == [("tides", "1.0.0", "SKILL.md")]
    for other in ("ides.example", "%.example", "us.api.tides.example", "\0", "http://["):
        assert find_versions("network", other) == []


def test_requests_past_the_limits_are_refused(server):
    for parameters in ({"q": "x" * 1_001}, {"limit": 101}, {"offset": -1}, {"without": "magic"}):
        assert send_search(server, expect=400, **parameters)["error"]["message"]
    assert "claude-code" in send_search(server, expect=400, agent="claude")["error"]["hint"]
