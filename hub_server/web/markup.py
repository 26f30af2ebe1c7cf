"""Renders untrusted Markdown and code as inert HTML. Crafted input is slow: use `worker`."""

import html
import re
from functools import cache
from pathlib import PurePosixPath

import nh3
import pyromark
from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename
from pygments.token import Comment, Generic, Keyword, Name, Number, String
from pygments.util import ClassNotFound

from hub_server.web.filters import escape_invisible

_TOKEN_CLASSES = (
    (Comment, "c"),
    (String, "s"),
    (Number, "n"),
    (Keyword, "k"),
    (Generic.Heading, "k"),
    (Generic.Subheading, "k"),
    (Name.Function, "f"),
    (Name.Class, "f"),
    (Name.Tag, "f"),
    (Name.Builtin, "f"),
    (Name.Variable, "n"),
)
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_PLAIN_TAGS = "p br hr pre code blockquote ul ol li em strong del a span table thead tbody tr th td"
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_CONTENT = {"Text", "Code", "Html", "InlineHtml"}
_WORD = re.compile(r"[^\W\d_]\S*")
_TAG_START = re.compile(rb"<(?!br ?/?>)")
_FENCE = re.compile(r'<pre><code class="language-([^"]*)">([^<]*)</code></pre>')
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.DOTALL)
_TAG = re.compile(r"<[^>]*>")
_ANCHOR_PREFIX = "doc-"  # keeps a document's ids apart from the page's own


def highlight_file(path: str, text: str) -> list[str]:
    """Return the HTML of each line."""
    return _highlight_lines(find_lexer_class_for_filename(PurePosixPath(path).name), text)


def render_markdown(text: str) -> str:
    source, omitted_lines = _escape_hidden_content(escape_invisible(text))
    page = pyromark.html(source, options=_OPTIONS)
    if omitted_lines:
        lines = html.escape("\n".join(omitted_lines))
        page += f"<hr><p><em>Formatting hides these parts of the file:</em></p><pre>{lines}</pre>"
    page = highlight_fences(page)
    # Loading an image would reveal the reader to another host.
    page = _IMAGE.sub(r'<a href="\1">[image: \2]</a>', page)
    page = _HEADING.sub(_demote_heading, page)
    return nh3.clean(
        # Character references can reintroduce the characters that were escaped in the source.
        escape_invisible(page),
        tags={*_PLAIN_TAGS.split(), *_HEADINGS},
        attributes={"a": {"href"}, "ol": {"start"}} | {tag: {"id"} for tag in _HEADINGS},
        allowed_classes={"span": {name for _, name in _TOKEN_CLASSES}},
        set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
        attribute_filter=lambda _, name, value: (
            f"#{_ANCHOR_PREFIX}{value[1:]}" if name == "href" and value.startswith("#") else value
        ),
        url_schemes={"http", "https", "mailto"},
        link_rel="nofollow ugc noopener noreferrer",
    )


def highlight_fences(page: str) -> str:
    return _FENCE.sub(_highlight_fence, page)


def build_anchor(heading_html: str) -> str:
    """Return the fragment that GitHub gives a heading, which is what documents link to."""
    heading = html.unescape(_TAG.sub("", heading_html)).lower()
    return re.sub(r"[^\w -]", "", heading).replace(" ", "-")


def _escape_hidden_content(text: str) -> tuple[str, list[str]]:
    """Return `text` with HTML tags and comments escaped, and the lines that Markdown would omit.

    An agent reads the source, so the page must show all of it. Markdown omits link titles and
    definitions, surplus table cells, and the text after a fence's language.
    """
    source = text.encode()
    parts, gaps, offset = [], [], 0
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        start, end = span["start"], span["end"]
        if isinstance(event, dict) and event.keys() & _CONTENT and start >= offset:
            gap, content = source[offset:start], source[start:end]
            is_html = "Html" in event or "InlineHtml" in event
            parts += [gap, _TAG_START.sub(b"&lt;", content) if is_html else content]
            gaps.append(gap)
            offset = end
    gap_lines = b"\n".join([*gaps, source[offset:]]).decode().split("\n")
    omitted_lines = [
        line.strip() for line in gap_lines if "]:" in line or len(_WORD.findall(line)) > 1
    ]
    return b"".join([*parts, source[offset:]]).decode(), omitted_lines


def _demote_heading(match: re.Match[str]) -> str:
    level = min(int(match[1]) + 1, 6)
    return f'<h{level} id="{_ANCHOR_PREFIX}{build_anchor(match[2])}">{match[2]}</h{level}>'


def _highlight_fence(match: re.Match[str]) -> str:
    try:
        lexer = find_lexer_class_by_name(match[1])
    except ClassNotFound:
        return match[0]
    lines = "\n".join(_highlight_lines(lexer, html.unescape(match[2])))
    return f"<pre><code>{lines}</code></pre>"


@cache
def _get_token_class(token: tuple[str, ...]) -> str | None:
    return next((name for kind, name in _TOKEN_CLASSES if token in kind), None)


def _highlight_lines(lexer: type | None, text: str) -> list[str]:
    # Some lexers drop or reorder text, so their output is checked against the input.
    tokens = list(lexer().get_tokens_unprocessed(f"{text}\n")) if lexer else []
    if "".join(value for _, _, value in tokens) != f"{text}\n":
        return html.escape(text).split("\n")
    lines: list[list[str]] = [[]]
    for _, token, value in tokens:
        name = _get_token_class(token)
        for number, part in enumerate(html.escape(value).split("\n")):
            if number:
                lines.append([])
            lines[-1].append(f'<span class="{name}">{part}</span>' if name and part else part)
    return ["".join(line) for line in lines[:-1]]
