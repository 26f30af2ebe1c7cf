"""HTML and SVG: the scripts in a page, and the content that is not rendered."""

import html
import re
from collections.abc import Iterator

from hub_core.scan.collector import CodeFragment
from hub_core.scan.regex import Span, compile_pattern

HTML_EXTENSIONS = (".html", ".htm", ".xhtml", ".svg", ".vue", ".svelte", ".hta")

_SCRIPT = r"(?is)<(?:\w+:)?script\b[^>]*>.*?(?:</(?:\w+:)?script|\z)"
_EVENT_HANDLER = (
    r"""(?is)\son[a-z]+\s*=\s*("[^"]*"|'[^']*')"""
    r"""|\s[\w:]+\s*=\s*("javascript:[^"]*"|'javascript:[^']*')"""
)
_HIDDEN_STYLE = (
    r"display\s*:\s*none|visibility\s*:\s*hidden|left\s*:\s*-\d{4}|\shidden\b"
    r"""|(font-size|opacity)\s*:\s*(0(\.0\d*)?|1px)(px|pt|em)?\s*[;"']"""
    r"""|[\s;"'](color|fill)\s*[:=]\s*["']?(white|#fff(fff)?|transparent)\b"""
)
_HIDDEN_CONTENT = (
    r"(?is)<!--.*?(-->|\z)|<(desc|metadata|template|noscript)[\s>].*?</"
    rf"|<(span|div|p|font|text|section|small)\b[^<>]*({_HIDDEN_STYLE})[^<>]*>.*?(</|\z)"
    r"""|\[[^\]\n]*\]: *(#|<>) +[("'][^\n]*"""  # a Markdown comment
    r'|!\[[^\]\n]+\]|\]\([^\s)]+ +"[^"\n]+"'  # an image's alt text, and a link's title
)


def extract_scripts(text: str, file: str, line: int) -> Iterator[CodeFragment]:
    """Script elements, event handlers and `javascript:` links."""
    data, offset = text.encode(errors="replace"), 0
    for start, end in compile_pattern(f"{_SCRIPT}|{_EVENT_HANDLER}").find_spans(data):
        line += data.count(b"\n", offset, start)
        offset = start
        markup = data[start:end].decode(errors="replace")
        if markup.startswith("<"):
            tag, _, rest = markup.partition(">")
            source = rest.rpartition("</")[0] or rest
            if url := re.search(r"(?:src|href)\s*=\s*[\"']((?:https?:)?//[^\"']+)", tag):
                source = f'fetch("{url[1]}");{source}'
            elif re.search(r"type\s*=\s*[\"']?[\w/+-]*(?:json|template|importmap|shader)", tag):
                continue
            prefix = tag
        else:
            prefix, _, rest = markup.partition("=")
            source = rest.strip()[1:-1].removeprefix("javascript:")
        if "<![CDATA[" in source:
            source = source.replace("<![CDATA[", "").replace("]]>", "")
        elif file.lower().endswith(".svg") or not markup.startswith("<"):
            source = html.unescape(source)
        if source.strip():
            yield CodeFragment("javascript", source, file, line + prefix.count("\n"), in_page=True)


def find_script_spans(text: bytes) -> list[Span]:
    return compile_pattern(_SCRIPT).find_spans(text)


def find_hidden_spans(text: bytes) -> list[Span]:
    return compile_pattern(_HIDDEN_CONTENT).find_spans(text) if b"<" in text or b"]" in text else []


def strip_tags(text: str) -> str:
    """Extract the text of an office document's XML, which splits words across elements."""
    return html.unescape(re.sub(r"<[^<>]*>", "", re.sub(r"</(?:\w:p|si)>", "\n", text)))
