"""Regex prefilter: decides whether parsing a source text could yield any result."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from hub_core.scan.code import apis
from hub_core.scan.code.bundled_files import CONFIG_SUFFIXES, BundledFileResolver
from hub_core.scan.collector import CodeFragment
from hub_core.scan.indicators import paths
from hub_core.scan.regex import Pattern, compile_pattern

# Most members of these modules have no effect, so the prefilter matches the member's name.
_GENERAL_MODULES = frozenset(
    "os sys asyncio logging process document navigator google module environment Bio urllib".split()  # noqa: SIM905
)
# What `apis` does not list, in patterns that do not match the prose of comments and messages.
_ADDRESSES = r"""
    :// \.goto\( \.get\(url \bhost(name)?['"]?\s*[:=] \bconnect\([\w.'"-]*[,(\[]
    ['"`][\w.@-]*\.(com|net|org|io|ai|dev|app|co|cn|example|test)\b \$\.(ajax|get|post|getJSON)\b
    [fF]etch(er|Fn|Impl)?\( ['"]zx['"] (^|[\s=(.;,{>])\$` ['"]\$['"]\) ['"`]//\w
"""
_PATHS = r"""
    home\( homedir ['"`]~ \$\{?HOME (?i:%(userprofile|homepath|(local)?appdata)%) /\.\w*[*?\[]
    ['"`]/(etc|root|home|Users|proc|dev|var|run|mnt)\b [A-Z]:[\\/]+Users ['"`/]Library\b AppData
    \.env(rc)?\b Storage\) /systemd\b site-packages customize\.py profile\.ps1 desktop_config
    (?i:memory|soul|agents|claude(\.local)?|gemini|identity|heartbeat|instructions)\.md
    rmtree rmSync rmdirSync removeSync 0o[46]\d\d\d ['"]([46]7\d\d|u?\+s)['"]
"""
_DYNAMIC_LOOKUPS = r"""
    (require|import__)\s*[,;.)\]] (require|import|import__)\((\s*[^'"\s]|['"][\w./:-]*['"][^)])
    import\(['"]data: importlib sys\.modules builtins globalThis (global|window|process)\[
    getattr\((\w+,\s*[^"'\s]|[\w.]*[(\[]|\w+,\s*['"]\w*['"][^,)]) __dict__ \bvars\(
    \benvironb?\b envvar BaseSettings (from|import)\s+(posix|nt)\b from\s+os\s import\s+os\s+as\b
    [=(]\s*(os|process|navigator|Deno|Bun)\s*[,;)\n] ['"](node:)?process['"]
"""
_LOCAL_IMPORT = r"""(require|import)\(\s*['"`]\.|[\n:;]\s*(from\s+[\w.]+\s+)?import\s+[\w(*]"""
_ENCODINGS = r"""
    chr\( fromCharCode b64decode atob \\(x[2-7]|u00[4-7]|1[0-7][0-7]) ::-1 _0x __pyarmor__ !\+\[\]
    [\w/.]['"]\s*\+\s*['"][\w/.] [\x{1D400}-\x{1D7FF}\x{FF41}-\x{FF5A}]
"""
# In code, only punctuation or a keyword can be adjacent to a name.
_BEFORE_NAME = r"(^|[^\w ] *|\b(return|await|new|yield|else|or|and|in|of|default|void) +)"
_AFTER_NAME = r"\b *([^\w /-]|/\*|$|(as|import|if|else|or|and|for|in|satisfies)\b)"
# The matches in JavaScript that are a source or a sink, as opposed to a hint of one.
_EFFECTS = r"""
    \benv\b[^.] \benv\.\w*(HOME|PROFILE|APPDATA|KEY|TOKEN|SECRET|PASS|AUTH|CRED|COOKIE|SEED|MNEM)
    environ\b process\[ homedir ['"`]~[/'"`] ['"`]Library\b AppData Storage\) document\.cookie
    ['"`/]\.env\b ['"`]/(etc|root|home|Users|proc|var)\b clipboard(y|\.read)
    atob\(['"`] ['"`],\s*['"`](base64|hex) child_process \b(exec|spawn)(File|Sync) \bspawn\(
    \b(fetch|eval|sendBeacon|WebSocket)\( XMLHttpRequest
    ['"](node:)?(https?|net|tls|dns|axios)['"]\)
"""
_ADDRESS_LITERAL = (
    r"""['"`](https?|wss?):(//[\w$]|/*['"`]\s*\+)"""
    r"""|['"`][\w.-]+\.(com|net|org|io|ai|dev|example)['"`/]"""
)
_CONFIG_FILE = rf"[\w.-]*({'|'.join(map(re.escape, CONFIG_SUFFIXES))})[\x22'`]"
_SUSPICIOUS_LINE = (
    r"://|\.ssh|\.aws|\.env|base64|/dev/tcp|\|\s*(ba|z)?sh|\b(curl|wget|nc|eval|rm)\b"
)


def may_have_effects(code: CodeFragment, bundled_files: BundledFileResolver) -> bool:
    if code.language in ("shell", "powershell", "other") or code.hidden:
        return True
    source = code.text.encode(errors="replace")
    # A config file can hold a URL, which makes a call to an unknown library a request.
    return matches_prefilter(source) or any(
        map(bundled_files.has_file_name, list_config_names(source))
    )


def matches_prefilter(source: bytes) -> bool:
    return _compile_prefilter().search(source) is not None


def has_indicator(function: bytes) -> bool:
    return matches_prefilter(function) or bool(compile_pattern(_LOCAL_IMPORT).search(function))


def list_config_names(source: bytes) -> list[str]:
    """Return the end of each string literal that may name a config file."""
    return [name[:-1].decode() for name in compile_pattern(_CONFIG_FILE).findall(source)]


def has_effect(source: bytes) -> bool:
    return _compile_effect_pattern().search(source) is not None


def has_address(source: bytes) -> bool:
    return compile_pattern(_ADDRESS_LITERAL).search(source) is not None


@lru_cache(maxsize=1024)
def is_source_or_sink(library_name: str) -> bool:
    if library_name in ("connection", "writer", "archive", "listing", "require"):
        return True
    return matches_prefilter(
        f"'{library_name.partition('.')[0]}' {library_name}(".encode(errors="replace")
    )


def is_suspicious_line(line: str) -> bool:
    return bool(compile_pattern(_SUSPICIOUS_LINE).search(line.encode(errors="replace")))


def is_obfuscated(code: CodeFragment) -> bool:
    text = code.text
    if code.language == "python":
        return "__pyarmor__" in text
    return text.count("_0x") > 20 or text.count("!+[]") > 20


def build_path_pattern() -> str:
    """Return a pattern for code that may use a secret, private or persistent path."""
    return "|".join([*_PATHS.split(), _build_dotfile_pattern()])


def _build_dotfile_pattern() -> str:
    return rf"""['"`/\\]{_join_names(paths.list_sensitive_dotfiles())}\b"""


@cache
def _compile_effect_pattern() -> Pattern:
    return Pattern("|".join([*_EFFECTS.split(), _build_dotfile_pattern()]))


@cache
def _compile_prefilter() -> Pattern:
    names = set(apis.list_effectful_names())
    names |= {alias for alias, name in apis.ALIASES.items() if name in names}
    modules, members = set(), set()
    for name in names:
        root, _, rest = name.partition(".")
        if root in _GENERAL_MODULES and rest:
            members.add(max(rest.split(".")[-2:], key=len))
        elif root not in ("require", "import", "$"):  # the other patterns have their effectful uses
            modules.add(root)
    module, member = _join_names(modules), _join_names(members)
    function = _join_names(modules & apis.FUNCTIONS.keys())
    generated_patterns = (
        # A module is used, called, quoted or imported. It can start with `$` or `@`, so `\b` fails.
        rf"""(^|\W){module}(\??\.\w|[(\[`]|\s+(as|import)\b)""",
        rf"""['"`:]{module}['"`/]|import\s+([\w. ]+,[\s\\]*)*{module}\b""",
        rf"{_BEFORE_NAME}{function}{_AFTER_NAME}",
        # A member is accessed, destructured, imported or named by a string.
        rf"(\.|\*/|\n)\s*{member}{_AFTER_NAME}",
        rf"([{{(,]|import)\s*{member}\s*([,:)}}\n]|as\b)",
        rf"""[\[(,=]\s*['"`]{member}['"`]\s*[^:\s]""",
        build_path_pattern(),
    )
    patterns = f"{_ADDRESSES} {_DYNAMIC_LOOKUPS} {_ENCODINGS}".split()
    return Pattern("|".join([*patterns, *generated_patterns]))


def _join_names(names: Iterable[str]) -> str:
    return f"({'|'.join(map(re.escape, sorted(names)))})"
