"""Untrusted input is escaped on every page."""

import re

TAG = '"><script>alert(1)</script>'
SVG = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'


def test_markup_and_control_characters_are_shown_escaped_on_every_page(
    publish, request_page, author
):
    description = f"'Nasty {TAG} \u202etxt.exe'"
    files = {"a&b'c#d.md": f"{TAG} \x1b[2J \u202e"}
    publish("nasty", "Plain.", version="1.0.0")
    url = publish(
        "nasty",
        TAG,
        description=description,
        files=files,
        license=f"'{TAG}'",
        version="2.0.0",
        expect=None,
    )
    pages = [url, f"{url}/files/a%26b'c%23d.md", f"{url}/compare?old=1.0.0&new=2.0.0"]
    pages += [f"/search?q={TAG}%E2%80%AE", f"/powers?value={TAG}%E2%80%AE", f"{url}/files/SKILL.md"]

    for path in pages:
        page = request_page(path.replace(url, f"{url}@2.0.0"), author.token).text
        assert "<script>" not in page, path
        assert not re.search("[\u202e\x1b]", page), path
        assert r"\u202e" in page, path
    assert "<script>" not in request_page(f"/skills/a/{TAG}", expect=404).text


def test_raw_files_are_never_served_as_markup(publish, request_page):
    files = {
        "page.html": "<h1>Hi</h1>",
        "mark.svg": SVG,
        "fake.png": "<html>",
        "a.bin": b"\0<html>",
    }
    url = publish("assets", files=files)

    responses = {name: request_page(f"{url}/raw/{name}") for name in files}

    assert {name: response.headers["Content-Type"] for name, response in responses.items()} == {
        "page.html": "text/plain; charset=utf-8",
        "mark.svg": "text/plain; charset=utf-8",
        "fake.png": "image/png",
        "a.bin": "application/octet-stream",
    }
    for response in responses.values():
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert "sandbox" in response.headers["Content-Security-Policy"]


def test_pages_load_nothing_from_elsewhere_and_enter_no_shared_cache(request_page):
    for path, status in (("/", 200), ("/search", 200), ("/signin", 200), ("/missing", 404)):
        response = request_page(path, expect=status, Host="forged.example")
        policy = response.headers["Content-Security-Policy"]

        assert "default-src 'none'" in policy
        assert not re.search(r"unsafe|https?:|\*", policy)
        assert response.headers["Cache-Control"] == "no-store"
        assert "forged.example" not in response.text
        assert not re.search(r'(src|href)="(https?:)?//| style=|<style| on\w+=', response.text)


def test_large_files_give_a_page_of_bounded_size(publish, request_page):
    files = {"lines.txt": "line\n" * 400_000, "wide.json": f'["{"x " * 1_000_000}"]'}
    publish("huge", "Small.", version="1.0.0")
    url = publish("huge", "Many words. " * 30_000, files=files, version="2.0.0")

    pages = {
        "": "too large",
        "/files/lines.txt?line=399999": 'id="L399999"',
        "/files/wide.json": "This line continues",
        "/compare?old=1.0.0&new=2.0.0": "more lines",
    }
    for path, phrase in pages.items():
        page = request_page(url + path).text
        assert phrase in page
        assert len(page) < 500_000
