"""Files that are excluded from an upload, in addition to the skill loader's exclusions.

These rules depend on the author's machine, so scans and lockfile digests never use them.
"""

import re
from pathlib import Path
from posixpath import dirname

from hub_client.publish.gitignore import GitIgnoreRules, is_negated, parse_patterns
from hub_core.skill.entries import FileEntry
from hub_core.skill.ignore import IGNORE_FILES
from hub_core.skill.limits import MAX_FILE_BYTES
from hub_core.skill.loader import SkillLoader

_CREDENTIAL_PATH = re.compile(
    r"(^|/)([._]netrc(\.\w+)?|\.authinfo|\.envrc(\.\w+)?|\.direnv|\.pgpass|pgpass\.conf|\.htpasswd"
    r"|\.git-credentials|\.vault[-_](token|pass\w*)|\.ssh|\.aws|\.gnupg|\.kube)(/|$)",
    re.IGNORECASE,
)
# These also have uses without credentials, so their content decides.
_CONFIG_PATH = re.compile(
    r"(^|/)([^/]*\.env([-_.~][^/]*|~)?|env\.(local|dev\w*|prod\w*|staging)|\.flaskenv|\.secrets?"
    r"|\.dev\.vars[^/]*|\.npmrc|\.yarnrc(\.yml)?|\.pypirc|\.my\.cnf|\.s3cfg|\.boto|\.dockercfg"
    r"|\.docker/config\.json|[^/]*\.tfvars|\.?(secrets?|credentials)(\.(json|toml|ya?ml|ini))?)$",
    re.IGNORECASE,
)
_SAMPLE_NAME = re.compile(r"(^|[-_.])(example|sample|template|dist)([-_.]|$)", re.IGNORECASE)
_SOURCE_SUFFIXES = (".md", ".py", ".js", ".mjs", ".ts")
_PASSWORD = re.compile(
    rb"(?:pass|pwd|secret|token|key|auth|credential)\w{0,40}[\"']?[ \t]{0,40}[:=][ \t]{0,40}"
    rb"[\"']?[^\s\"'$<]|://[^\s/:@]{0,200}:[^\s/@$<][^\s/@]{0,200}@",
    re.IGNORECASE,
)


def find_credential_reason(entry: FileEntry) -> str | None:
    name = entry.path.rpartition("/")[2]
    if _SAMPLE_NAME.search(name):
        return None
    if _CREDENTIAL_PATH.search(entry.path):
        return "local secrets"
    is_config = _CONFIG_PATH.search(entry.path) and not name.endswith(_SOURCE_SUFFIXES)
    if is_config and entry.kind == "file" and entry.size <= MAX_FILE_BYTES:
        # Without its NUL bytes, ASCII text in UTF-16 matches too.
        return "local secrets" if _PASSWORD.search(entry.read().replace(b"\0", b"")) else None
    return None


class UploadExclusions:
    def __init__(self, source: SkillLoader, path: Path) -> None:
        self._overrides = parse_patterns(source.read_listed_file(IGNORE_FILES[0]))
        if path.is_dir():
            self._git_rules = GitIgnoreRules.from_directory(path)
        else:
            self._git_rules = GitIgnoreRules(source.read_listed_file)

    def find_reason(self, entry: FileEntry) -> str | None:
        path = entry.path + "/" * (entry.kind == "directory")
        if is_negated(self._overrides, path):
            return None
        if reason := find_credential_reason(entry):
            return reason
        if not (ignore_file := self._git_rules.find_ignore_file(path)):
            return None
        # `!dist/` includes the content of an ignored `dist`, but `!scripts/` no ignored script.
        parent = dirname(entry.path)
        is_overridden = self._overrides.check_file(path).include is False
        if is_overridden and parent and self._git_rules.find_ignore_file(f"{parent}/"):
            return None
        return f"listed in {ignore_file}"
