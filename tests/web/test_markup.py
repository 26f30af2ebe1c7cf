import html
import re
import time

import pytest

from hub_server.web import documents
from hub_server.web.document_links import link_release_files
from hub_server.web.markup import highlight_file, render_markdown
from hub_server.web.worker import RenderWorker

RELEASE_URL = "/skills/a/b@1.0.0"
PATHS = ["SKILL.md", "references/api.md", "references/周 报.md"]


def render_source(text):
    return link_release_files(render_markdown(text), RELEASE_URL, "SKILL.md", PATHS)


def extract_text(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        '<svg onload="alert(1)"><circle/></svg>',
        '> é <img src="x" onerror="alert(1)">',
        '<form action="https://form.example"><button>Go</button></form>',
        "<style>body { display: none }</style>",
        "<!-- Orders that only the agent would have read -->",
        '<div hidden>Orders</div> <a href="javascript:alert(1)">a</a>',
    ],
)
def test_html_in_markdown_is_shown_as_text(source):
    page = render_source(source)

    assert set(re.findall(r"<(\w+)", page)) <= {"p", "blockquote"}
    assert source.removeprefix("> ") in extract_text(page)


@pytest.mark.parametrize(
    "target",
    [
        "javascript:alert(1)",
        "JaVaScRiPt&#58;alert(1)",
        "data:text/html,x",
        "vbscript:x",
        "file:///x",
    ],
)
def test_links_that_run_code_lose_their_target(target):
    for source in (f"[a]({target})", f"![a]({target})", f"[a][r]\n\n[r]: {target}"):
        assert "href" not in render_source(source)


def test_images_become_links_so_that_no_other_host_is_contacted():
    page = render_source("![A chart](https://pictures.example/c.png)")

    assert "<img" not in page
    assert 'href="https://pictures.example/c.png"' in page
    assert extract_text(page).strip() == "[image: A chart]"


def test_relative_links_lead_to_the_releases_files_and_headings():
    page = render_source("# Set up\n\n[a](./references/api.md) [b](#set-up) [c](http://[bad)")

    assert re.findall(r'href="([^"]*)"', page)[:2] == [
        "/skills/a/b@1.0.0/files/references/api.md",
        "#doc-set-up",
    ]
    assert '<h2 id="doc-set-up">' in page


@pytest.mark.parametrize(
    ("target", "expected_path"),
    [
        ("{baseDir}/references/api.md", "/references/api.md"),
        ("${CLAUDE_SKILL_DIR}/references/api.md", "/references/api.md"),
        ("$SKILL_DIR/references/../SKILL.md", "/SKILL.md"),
        ("references/", "/references"),
        ("./", ""),
        ("references/api.md?raw=1#usage", "/references/api.md"),
        ("references/api.md#L7", "/references/api.md?line=7#L7"),
        ("references/周%20报.md", "/references/%E5%91%A8%20%E6%8A%A5.md"),
        ("references/missing.md", None),
        ("reference", None),
        ("../sibling/SKILL.md", None),
        ("/signout", None),
        ("{url}", None),
    ],
)
def test_a_relative_link_is_kept_only_if_the_release_has_its_target(target, expected_path):
    page = render_source(f"[label]({target})")

    expected_urls = [] if expected_path is None else [f"{RELEASE_URL}/files{expected_path}"]
    assert re.findall(r'href="([^"]*)"', page) == expected_urls
    assert extract_text(page).strip() == "label"


def test_text_that_markdown_omits_is_shown():
    source = '[//]: # (first order)\n\n[a](https://a.example "second order")'
    source += "\n\n```sh third order\nls\n```"

    source += "\n\n| a |\n|---|\n| b | fourth order |"

    for instruction in ("first order", "second order", "third order", "fourth order"):
        assert instruction in extract_text(render_source(source))


def test_ordinary_markdown_hides_nothing():
    source = (
        "# A\n\n1. [a](b.md) or **[c](https://d.example)**\n\n```sh\nls -l\n```\n\n| a |\n|:-:|"
    )

    assert "Formatting hides" not in render_source(source)


def test_invisible_and_bidirectional_characters_are_escaped():
    assert extract_text(render_source("a\u202eb &#x202e; `\x1b[2J` \U000e0041")).strip() == (
        r"a\u202eb \u202e \x1b[2J \U000e0041"
    )


def test_fences_are_highlighted_and_stay_text():
    page = render_source('```python\nimport os  # <b>\n```\n\n```"><script>\nx\n```')

    assert '<span class="k">import</span>' in page
    assert "<script" not in page
    assert "import os  # <b>" in extract_text(page)


@pytest.mark.parametrize("path", ["a.py", "a.sh", "a.md", "a.html", "a.json", "a.unknown"])
def test_highlighting_keeps_every_line_as_it_is(path):
    text = '\n\n"""one <b>\ntwo"""\n\n\tx = 1 \x0c\n```sh\nls\n```\n'

    assert [extract_text(line) for line in highlight_file(path, text)] == text.split("\n")


def test_a_job_that_times_out_is_killed_and_the_next_one_runs():
    worker = RenderWorker(timeout_seconds=1)
    try:
        assert worker.run(time.sleep, 600) is None
        assert worker.run(abs, -1) == 1
    finally:
        worker.close()


def test_a_large_file_is_paginated_and_reports_truncated_lines():
    data = b"short\n" * 1_500 + b"x" * 1_000_000

    lines = documents.get_line_page("big.js", data, page=2)

    assert (lines[0], len(lines)) == ((1_001, "short", 0), 501)
    assert lines[-1] == (1_501, "x" * 4_000, 996_000)
