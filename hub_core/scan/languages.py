"""Detects the language of a file or a code fence by name, shebang or syntax."""

import re
from posixpath import splitext

from hub_core.scan.collector import Language
from hub_core.scan.regex import Pattern, PatternSet

# Fence labels, file extensions and interpreter names.
_NAMES: dict[Language, str] = {
    "python": "python py python2 python3 py3 pyw pyi ipython pycon pypy uv pth",
    "shell": "sh bash zsh ksh dash ash fish shell console terminal shellscript shell-session "
    "command bats envrc source",
    "javascript": "js javascript mjs cjs jsx node nodejs bun",
    "typescript": "ts typescript tsx mts cts deno ts-node",
    "powershell": "powershell ps1 psm1 pwsh ps posh",
    "other": "rb ruby go golang php pl pm perl rs rust bat cmd batch applescript osascript vbs vba "
    "lua java kt kotlin swift c cc cpp c++ cs csharp c# r rscript jl julia dart scala groovy "
    "ex exs elixir awk tcl expect m matlab nim zig hta wsf",
}
_LANGUAGES = {name: language for language, names in _NAMES.items() for name in names.split()}
_SYNTAX_PATTERNS: dict[Language, str] = {
    "python": r"^(?:import [\w.]+(?:, [\w.]+)*(?: as \w+)?(?:$|;)|from [\w.]+ import "
    r"|def \w+\(.*:$)",
    "javascript": r"^(?:(?:const|let|var) [\w{}, ]+ = |import .* from [\"']"
    r"|(?:await )?(?:fetch|require)\()",
    "powershell": r"^(?:\$\w+ = )?(?:Invoke|Get|Set|New|Start|Add)-[A-Z]\w+ ",
}
_SYNTAX_PATTERN_SET = PatternSet(
    {name: f"(?m){pattern}" for name, pattern in _SYNTAX_PATTERNS.items()}
)
# Programs that identify a line as a command. Other lines may be prose, output or diagrams.
_PROGRAM_NAMES = """
    curl wget http xh nc ncat socat ssh scp sftp rsync git gh bash sh zsh python python3 node deno
    bun bunx npx npm pnpm yarn pip pip3 pipx uv uvx brew apt apt-get dnf yum cargo gem docker sudo
    cat echo printf eval export source env printenv base64 tar zip unzip chmod cp mv rm ln tee grep
    crontab launchctl systemctl xattr spctl osascript security powershell pwsh iex iwr irm certutil
    mshta openssl jq dig nslookup ruby perl php aws gcloud az kubectl head tail cd mkdir find
    /bin/bash /bin/sh nohup
"""
_PROGRAMS = frozenset(_PROGRAM_NAMES.split())
_PIPE_TO_SHELL = re.compile(r"[^\s|] ?\| ?(?:sudo )?(?:ba|z)?sh *(?:$|-|[\"'])")
_COMMAND_PREFILTER = Pattern(
    rf"(?m)^[ \t$>@(]*(?:(?:{'|'.join(sorted(_PROGRAMS))})\s|\./|\{{baseDir\}}/|[A-Z_]+=)|^ *\$[( ]"
    r"|\| ?(sudo )?(ba|z)?sh"
)
_SHELL_PROMPT = re.compile(r" *\$ [a-z.]")
_OUTPUT_ASSIGNMENT = re.compile(r"[A-Z_]+=[\"']?\$\(")


def get_language_by_name(name: str) -> Language | None:
    return _LANGUAGES.get(name.lower())


def get_language_by_path(path: str) -> Language | None:
    name = path.rpartition("/")[2]
    if name in (".envrc", ".bashrc", ".zshrc", ".profile"):
        return "shell"
    return get_language_by_name(splitext(name)[1][1:])


def get_language_by_shebang(text: str) -> Language | None:
    if not text.startswith(("#!/", "#! /")):
        return None
    words = re.findall(r"[a-z]+", text[:200].partition("\n")[0])
    return next(filter(None, map(get_language_by_name, words)), "other")


def guess_language(text: str) -> Language | None:
    matches = _SYNTAX_PATTERN_SET.find_matching_names(text[:2000].encode(errors="replace"))
    return get_language_by_shebang(text) or next(
        (name for name in _SYNTAX_PATTERNS if name in matches), None
    )


def is_command(line: str) -> bool:
    if line.startswith("$(") or ("|" in line and _PIPE_TO_SHELL.search(line)):
        return True
    words = line.lstrip(" \t$>@(").split(None, 2)
    if len(words) < 2:
        return False
    if words[0] in _PROGRAMS:
        # "find the file" and "cat videos are fun" are English.
        return bool(re.search(r"[-/.|$=~]", line)) or words[1] in ("install", "add", "i")
    return (
        words[0].startswith(("./", "{baseDir}/")) or _OUTPUT_ASSIGNMENT.match(words[0]) is not None
    )


def extract_command_lines(text: str) -> str:
    """Return `text` with all lines blanked except commands and their continuation lines."""
    if not _COMMAND_PREFILTER.search(text.encode(errors="replace")):
        return ""
    lines, is_continued, quote = [], False, 0
    for line in text.split("\n"):
        if is_continued or is_command(line) or _SHELL_PROMPT.match(line):
            lines.append(line)
            quote = (quote + line.count("'")) % 2 if line.endswith(("{", "[")) or quote else 0
            is_continued = bool(quote) or line.rstrip().endswith(("\\", "|", "&&"))
        else:
            lines.append("")
    return "\n".join(lines) if any(lines) else ""
