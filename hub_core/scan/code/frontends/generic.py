"""Regex-based fallback for languages that have no front end.

There is no syntax tree. A variable accumulates the taints of every statement that assigns it, and
the effects of a statement are inferred from the indicator patterns that it matches.
"""

import re
from collections.abc import Iterator
from functools import partial

from hub_core.scan.code import prefilter
from hub_core.scan.code.commands import programs
from hub_core.scan.code.decoding import decode_value
from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import (
    SHELL,
    AbstractValue,
    TaintSource,
    concat_values,
    from_text,
    get_source_names,
    get_taints,
    join_paths,
    map_texts,
    narrow_taint,
    propagate_taint,
)
from hub_core.scan.collector import CodeFragment, SourceLocation
from hub_core.scan.flow_checks import ENVIRONMENT
from hub_core.scan.indicators import UNKNOWN_SEGMENT, hosts, paths
from hub_core.scan.regex import Pattern, PatternSet

_MAX_STATEMENT_LENGTH = 2000
_MAX_JOINED_LINES = 12
_BATCH_SUFFIXES = (".bat", ".cmd")
_BACKTICKS = re.compile(r"^(?![ \t]*+(?://|#|/?\*))[^`\n]*+`", re.MULTILINE)

_TOKEN = re.compile(r"""\"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`\n]*+`|[A-Za-z_]\w*""")
_INTERPOLATION = re.compile(r"[#$]\{([^{}]*)\}|\{\$?(\w*)\}|\$(\w+)(?:\{\w+\})?|\\\((\w+)\)|%[sdv]")
_ASSIGNMENT_TARGET = re.compile(
    r"\s*(?:(?:if|let|var|val|const|my|our|local|final|static|private|public|mut|set)\s+)*"
    r"(?:[\w<>\[\]]+\s+(?=\w+\s*=))?[$@%]?(?:\w+\.)?(\w+)"
    r"[^=\n(\"']{0,40}?(?::=|<-|[+.]?=(?![=~>])| to )"
)
_DEFINITION = re.compile(r"\b(?:func|fn|def|sub|function|fun)\s+(?:\([^)]*\)\s*)?(?:self\.)?(\w+)")
_VARIABLE = re.compile(
    r"(?i:getenv|lookupenv|env::var(?:_os)?|getenvironmentvariable|ENV\.fetch|env!|get_env)"
    r"(?:\(\)\.get)?"
    r"\(\s*['\"](\w+)|(?:\bENV|\$_ENV|\$_SERVER|\benvironment)[\[{]\s*['\"]?(\w+)|\$env:(\w+)"
)
_ENVIRONMENT_PREFILTER = re.compile("env|Env|ENV|_SERVER")
_HEX = re.compile("(?:[0-9a-fA-F]{2})++")
_CONCATENATION = re.compile(r"""["'] ?(?:\.\.?|\+|&) ?[\w$]""")
_URL_CAPABLE_READ = re.compile(
    r"contentsOf:|\b(?:file_get_contents|copy|fopen|readfile|read\.csv|readText)\("
)
_INDICATORS = {
    "environment": (
        r"os\.Environ\(|env::vars|ENV\.(?:to_|each|map|inspect|select)|[( ,]ENV\)|%ENV"
        r"|getenv\(\)(?:[^.]|$|\.[^g])"
        r"|\$_ENV(?:[^\[]|$)|GetEnvironmentVariables|processInfo\.environment(?:[^\[]|$)"
    ),
    "home": (
        r"UserHomeDir|home_dir|Dir\.home|user\.home|NSHomeDirectory|homeDirectoryFor"
        r"|SpecialFolder\.UserProfile"
    ),
    "request": (
        r"\bhttp\.(?:Get|Post|PostForm|Head|NewRequest\w*)\(|Net::HTTP|\bURI\.open|open-uri|HTTParty\."
        r"|Faraday\.|RestClient\.|reqwest::(?:blocking::)?get|ureq::|curl_(?:init|setopt\w*)\(|LWP::"
        r"|HTTP::Tiny|HttpRequest\.|openConnection|URLSession|URLRequest\(|WebClient|XMLHTTP"
        r"|(?i:client|http|\$ua|agent)(?:\.|->)(?i:get|post|put|request|send|do)\w*\(|httr::|\b(?:GET|POST)\("
        r"|download\.file|Invoke-(?:WebRequest|RestMethod)|\.(?:post|get)\(&?(?:\w*url|\"http|format!)"
        r"|(?:fopen|(?i:get|post|put|fetch|download|upload|request)\w*)\s*\(\s*\$?['\"]http"
        r"|Client\(\)\.(?i:get|post|put|send)\w*\(|Builder\(\)\s*\.url\(|\bbase_ur[il]\W+http"
    ),
    "socket": (
        r"net\.Dial\w*\(|TCPSocket|fsockopen|TcpStream::connect|IO::Socket|new Socket\(|TcpClient"
        r"|sockaddr_in\(|socket\.tcp"
    ),
    "body": (
        r"(?i:\.(?:http)?body\b|set_form|write|\bprint\b|puts|send|\.json\(|\.form\(|header"
        r"|POSTFIELDS)"
    ),
    "run": (
        r"exec\.Command|Command::new|\b(?:system|shell_exec|passthru|popen|proc_open|exec|spawn)"
        r"\s*[(\"']"
        r"|Open3\.|ProcessBuilder|Process\.Start|os\.execute|do shell script|\.Run\b|%x[({]"
    ),
    "evaluate": r"\b(?:eval|instance_eval|loadstring|Invoke-Expression|iex)\b",
    "decode": r"(?i:base64\S{0,20}decode|decode_?(?:base)?64|FromBase64|hex2bin|gzinflate|rot13)"
    r"""|\b(?:un)?pack1?\(['"][mH]""",
    "read": r"(?i:read|open|get_contents|slurp|load|contentsOf|Get-Content|copy)",
    "write": r"(?i:write|put_contents|append|O_WRONLY|['\"][aw]['\"]|['\"]>>?['\"])",
    "pick": r"(?i:split|match|scan|unmarshal|parse|decode|\[['\"])",
}
_INDICATOR_SET = PatternSet(_INDICATORS)
_EFFECT_INDICATORS = ("environment", "home", "request", "socket", "run")
# Matches an effect indicator, an environment variable, or a read of what may be a URL.
_PREFILTER = Pattern(
    "|".join(_INDICATORS[name] for name in (*_EFFECT_INDICATORS, "evaluate"))
    + rf"|(?i:env)\w{{0,16}}[(\[{{:.!]|ENV|_SERVER|HOME|{_URL_CAPABLE_READ.pattern}"
    + r"|\{[^{}\n]{0,20}(?i:home)|\$\w*(?i:home)|[\x22']~|~/|"
    + prefilter.build_path_pattern()
)


def evaluate_fragment(
    effects: EffectRecorder, code: CodeFragment, location: SourceLocation | None
) -> AbstractValue:
    evaluator = _StatementEvaluator(effects, code.file)
    if code.file.lower().endswith(_BATCH_SUFFIXES) and not location:
        effects.code, effects.get_location = code, partial(SourceLocation, code.file, code.line)
        return effects.run_code(
            "shell", AbstractValue((_convert_batch_to_shell(code.text),), line=code.line)
        )
    has_commands = evaluator.has_backticks and _BACKTICKS.search(code.text)
    if not (has_commands or _PREFILTER.search(code.text.encode(errors="replace"))):
        return AbstractValue()
    effects.code = code
    for row, statement in _split_statements(code.text):
        effects.get_location = partial(
            SourceLocation, *(location or (code.file, code.line + row, statement))
        )
        evaluator.eval_statement(statement)
    return AbstractValue()


def _convert_batch_to_shell(text: str) -> str:
    text = re.sub(r"(?im)^[ \t@]*+(?:(?:rem\b|::).*+)?", "", text.replace("\\", "/"))
    text = re.sub(r"[%!](\w++)[%!]", r"${\1}", text.replace("^\n", "\\\n").replace("^", ""))
    text = re.sub(r"(?im)^(?:if (?:not )?(?:exist |defined )?\S++ \(?|\)(?: else \()?$)", "", text)
    return re.sub(r'(?im)^set "?(\w++)=([^"\n]*+)"?', r'\1="\2"', text)


def _split_statements(text: str) -> Iterator[tuple[int, str]]:
    """Yield (row, statement). Joins open brackets and method chains, and splits long lines."""
    parts: list[str] = []
    start = depth = 0
    lines = [line.strip() for line in text.split("\n")]
    for row, (line, next_line) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if (line in ("", "}", "end") and not parts) or line.startswith(
            ("//", "#", "--", "* ", "/*", "REM ", "rem ", "::")
        ):
            continue
        start = start if parts else row
        parts.append(line)
        depth += line.count("(") - line.count(")")
        is_list = line.endswith(("const (", "var (", "import ("))
        if (
            (depth <= 0 and not next_line.startswith("."))
            or is_list
            or len(parts) == _MAX_JOINED_LINES
        ):
            joined = " ".join(parts)
            for segment in joined.split(";") if joined.count(";") > 2 else [joined]:
                for offset in range(0, len(segment), _MAX_STATEMENT_LENGTH):
                    yield start, segment[max(offset - 200, 0) : offset + _MAX_STATEMENT_LENGTH]
            parts, depth = [], 0


class _StatementEvaluator:
    def __init__(self, effects: EffectRecorder, file: str) -> None:
        self.effects = effects
        self.has_backticks = not file.endswith((".go", ".kt", ".swift", ".md"))
        self.names: dict[str, AbstractValue] = {}
        self.function = ""
        self.peers: list[str] = []  # the hosts of the latest request
        self.addresses: tuple[str, ...] = ()  # the most recent URL literals
        self.has_socket = False

    def eval_statement(self, statement: str) -> None:
        if definition := _DEFINITION.search(statement):
            self.function, self.peers = definition[1], []
        if statement.startswith(("use ", "import ", "require ", "using ")):
            return
        target = _ASSIGNMENT_TARGET.match(statement)
        values = self._eval_tokens(statement[target.end() :] if target else statement)
        values += (
            self._read_variables(statement) if _ENVIRONMENT_PREFILTER.search(statement) else []
        )
        indicators = _INDICATOR_SET.find_matching_names(statement.encode(errors="replace"))
        if not values and indicators.isdisjoint(_EFFECT_INDICATORS):
            return
        result = self._apply_effects(statement, indicators, values)
        if not (result.texts or result.taints):
            return
        if target:
            self._bind_name(target[1], result)
        elif handle := re.match(r"open\W+(?:my\W+)?(\w+)", statement):
            self._bind_name(handle[1], result)
        elif self.function and (statement.startswith("return") or result.taints):
            self._bind_name(self.function, result)

    def _bind_name(self, name: str, value: AbstractValue) -> None:
        previous = self.names.get(name)
        self.names[name] = (
            AbstractValue(value.texts, value.taints | previous.taints) if previous else value
        )

    def _eval_tokens(self, text: str) -> list[AbstractValue]:
        values = []
        for token in _TOKEN.findall(text):
            if token[0] not in "\"'`":
                values += [self.names[token]] if token in self.names else []
            elif token[0] == "`" and self.has_backticks:
                values.append(self.effects.run_code("shell", self._eval_string(token[1:-1])))
            else:
                values.append(self._eval_string(token[1:-1]))
        return values

    def _eval_string(self, text: str) -> AbstractValue:
        if not _INTERPOLATION.search(text):
            return from_text(text.replace('\\"', '"'))
        parts, end = [], 0
        for match in _INTERPOLATION.finditer(text):
            name = match[match.lastindex] if match.lastindex else ""
            is_home = "home" in match[0].lower()
            parts += [
                from_text(text[end : match.start()]),
                self.names.get(name) or (from_text("~") if is_home else AbstractValue()),
            ]
            end = match.end()
        return concat_values([*parts, from_text(text[end:].replace('\\"', '"'))])

    def _read_variables(self, statement: str) -> list[AbstractValue]:
        names = [match[match.lastindex or 0] for match in _VARIABLE.finditer(statement)]
        return [self.effects.read_variable(from_text(name)) for name in names]

    def _apply_effects(
        self, statement: str, indicators: set[str], values: list[AbstractValue]
    ) -> AbstractValue:
        effects = self.effects
        if "environment" in indicators and not re.search(r"\.Env\b|\.envs?\(", statement):
            values.append(AbstractValue((), frozenset([ENVIRONMENT])))
            effects.record_exposure(values)
        if "decode" in indicators:
            encoded = max(values, key=lambda value: len(value.text), default=AbstractValue())
            values = [decode_value(encoded, "hex" if _HEX.fullmatch(encoded.text) else "base64")]
        urls = tuple(
            text
            for value in values
            for text in value.texts
            if text.startswith(("http", "ws")) and "://" in text
        )
        self.addresses = urls or self.addresses
        path = _find_sensitive_path(values, "home" in indicators)
        if path and "write" in indicators:
            effects.write_file(path, values[-1])
        elif path and not indicators.isdisjoint(("read", "request", "socket")):
            values = [*values, AbstractValue((), effects.read_file(path).taints)]
            path = None
        if (
            "socket" in indicators
            or "request" in indicators
            or (urls and _URL_CAPABLE_READ.search(statement))
        ):
            return self._send_request(indicators, values, urls)
        if "run" in indicators:
            return self._run_command(values, "" if _CONCATENATION.search(statement) else " ")
        if "evaluate" in indicators and any(
            m.kind in ("download", "decoded") for m in get_taints(values)
        ):
            return effects.run_unknown_code(get_taints(values))
        if "body" in indicators and self.peers:
            effects.send_payload(self.peers, values)
        taints = get_taints(values)
        text_values = [value for value in values if value.texts]
        texts = (
            path.texts if path else urls or (text_values[0].texts if len(text_values) == 1 else ())
        )
        return AbstractValue(texts, narrow_taint(taints) if "pick" in indicators else taints)

    def _send_request(
        self, indicators: set[str], values: list[AbstractValue], urls: tuple[str, ...]
    ) -> AbstractValue:
        if "socket" in indicators:
            self.has_socket = True
            urls = tuple(
                text for value in values for text in value.texts if hosts.extract_host(text)
            )
        self.peers = self.effects.connect_to_host(AbstractValue(urls or self.addresses))
        self.effects.send_payload(self.peers, values)
        taints = self.effects.create_response(self.peers).taints
        return AbstractValue(
            (), taints | {TaintSource("socket")} if "socket" in indicators else taints
        )

    def _run_command(self, values: list[AbstractValue], separator: str) -> AbstractValue:
        if not values:
            return self.effects.run_unknown_code(frozenset())
        if len(values) > 2 and values[1].text in ("-c", "/c", "-lc"):
            values = [*values[:2], concat_values(values[2:])]
        if " " in values[0].text.replace(UNKNOWN_SEGMENT, " ").strip():
            output = self.effects.run_code("shell", concat_values(values, separator))
        else:
            output = programs.run_command(self.effects, values, AbstractValue())
        if self.has_socket and (
            SHELL in output.taints or get_source_names(get_taints(values), "socket")
        ):
            self.effects.add_finding("reverse-shell")
        return propagate_taint([output])


def _find_sensitive_path(values: list[AbstractValue], from_home: bool) -> AbstractValue | None:
    """Return the secret file or persistence target that `values` name, alone or joined."""
    parts = [value for value in values if value.texts and value.text not in ("HOME", "USERPROFILE")]
    parts = [part for part in parts if part.text != "~"] if from_home else parts
    if from_home or any(part.text == "~" for part in parts):
        rest = [
            map_texts(part, lambda text: text.removeprefix(f"{UNKNOWN_SEGMENT}/"))
            for part in parts
            if part.text not in ("~", "user.home")
        ]
        joined = [
            join_paths([from_text("~"), *rest[:length]]) for length in range(len(rest[:4]) + 1)
        ]
        return next(
            (
                path
                for path in joined[::-1]
                if "." in path.text.rpartition("/")[2] or paths.match_secret_file(path.text)
            ),
            joined[-1],
        )
    candidates = (part for part in parts if part.text[:1] in f"~/.{UNKNOWN_SEGMENT}")
    return next(
        (
            part
            for part in candidates
            if paths.match_secret_file(part.text) or paths.match_persistence_target(part.text)
        ),
        None,
    )
