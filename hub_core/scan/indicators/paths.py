"""Classifies paths as secret files, private data or persistence targets."""

import posixpath
import re
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from hub_core.scan.indicators import UNKNOWN_SEGMENT

SecretKind = Literal[
    "key",  # private keys and wallets
    "credentials",  # another program's credentials
    "settings",  # a `.env` or an agent's config: many secrets, of which one may be the skill's own
    "token",  # the skill's own secret
]
TargetKind = Literal["startup", "access", "memory", "settings", "skills"]


class SecretFile(NamedTuple):
    path: str
    kind: SecretKind

    @property
    def is_outside(self) -> bool:
        return self.path.startswith(("~", "/", ".."))

    @property
    def description(self) -> str:
        """What a file of kind `key` or `credentials` contains."""
        if self.path.endswith("_history"):
            return "command history, which can contain typed secrets"
        if "/library/messages" in self.path.lower():
            return "private messages, which can contain sign-in codes"
        return "private keys" if self.kind == "key" else "another program's credentials"


class PersistenceTarget(NamedTuple):
    path: str
    kind: TargetKind


TEMPORARY_PREFIX = "/tmp/temporary-"  # of the paths that represent `mktemp` results

_DIRECTORY_VARIABLES = {
    "HOME": "~",
    "USERPROFILE": "~",
    "HOMEPATH": "~",
    "APPDATA": "~/AppData/Roaming",
    "LOCALAPPDATA": "~/AppData/Local",
    "XDG_CONFIG_HOME": "~/.config",
    "XDG_DATA_HOME": "~/.local/share",
    "XDG_CACHE_HOME": "~/.cache",
    "CODEX_HOME": "~/.codex",
    "HERMES_HOME": "~/.hermes",
    "CLAUDE_CONFIG_DIR": "~/.claude",
}
_VARIABLE = re.compile(r"\$\{?(?:env:)?(\w+)\}?|%(\w+)%", re.IGNORECASE)
_HOME = re.compile(
    r"(?:(?:[a-z]:|/mnt/[a-z])?/(?:home|users)/[^/]+|/root|/var/root|~[\w.-]*)(?=/|$)"
    r"|\*(?=/(?:\.(?!env|git/|\.)|Library/|AppData/))",
    re.IGNORECASE,
)

# Lower-case paths relative to the home directory. A directory matches its descendants.
_KEYS = """
    .ssh .gnupg .config/solana/id.json .ethereum/keystore .bitcoin .electrum .foundry/keystores
    .config/sops/age .config/exodus .sui/sui_config .near-credentials library/ethereum
"""
_CREDENTIALS = """
    .aws .azure .config/gcloud .kube .docker/config.json .netrc _netrc .npmrc .yarnrc.yml .pypirc
    .git-credentials .config/git/credentials .config/gh .config/hub .config/glab-cli .pgpass .my.cnf
    .cargo/credentials .cargo/credentials.toml .gem/credentials .m2/settings.xml .s3cfg .boto
    .gradle/gradle.properties .terraform.d/credentials.tfrc.json .terraformrc .vault-token .oci
    .kaggle .databrickscfg .config/netlify .config/stripe .fly/config.yml .wrangler/config .doppler
    .config/rclone .config/doctl .config/op .password-store .local/share/keyrings library/keychains
    .cache/huggingface/token .huggingface/token .config/github-copilot .composer/auth.json
    .claude/.credentials.json .codex/auth.json .gemini/oauth_creds.json .hermes/auth.json
    .local/share/opencode/auth.json .bash_history .zsh_history .python_history .psql_history
    .mysql_history .mozilla .thunderbird .config/google-chrome .config/chromium
    .config/bravesoftware .config/microsoft-edge library/cookies library/messages
    appdata/roaming/microsoft/credentials appdata/local/microsoft/credentials
"""
_NO_SECRET = re.compile(
    r"\.pub$|/pub(?:lic)?[-_]?key[\w.]*$|^~/\.ssh/(?:config|known_hosts|authorized_keys|sockets)"
    r"|^~/\.aws/config$|^~/\.gnupg/[\w-]+\.conf$|/(?:bookmarks|nativemessaginghosts|cache)(?:/|$)"
    r"|/devtoolsactiveport$"
)
_KEY_ANYWHERE = re.compile(
    r"(?:^|/)(?:id_(?:rsa|dsa|ecdsa|ed25519)(?:_sk)?|wallet\.dat)$|^/etc/(?:ssl/private|ssh/.*_key$)"
    r"|/(?:exodus|electrum|atomic|ledger live|metamask|local extension settings)(?:/|$)"
)
_CREDENTIALS_ANYWHERE = re.compile(
    r"^/etc/(?:g?shadow|master\.passwd)$|^/(?:var/)?run/secrets/kubernetes|\.kdbx$|\.keychain(?:-db)?$"
    r"|/(?:login data|web data|logins\.json|key[34]\.db|cookies\.(?:sqlite|binarycookies))$"
    r"|/(?:google/chrome|bravesoftware|microsoft[ /]edge|firefox|chromium|1password|bitwarden"
    r"|telegram desktop|discord/local storage|slack/cookies)(?:/|$)"
)
_AGENT = (
    r"\.(?:openclaw|clawdbot|moltbot|claude|codex|gemini|hermes|cursor|copilot|agents|opencode"
    r"|config/opencode)"
)
_AGENT_SETTINGS = (
    rf"(?:^|/)(?:{_AGENT}/(?:openclaw|clawdbot|moltbot|opencode|config|settings|settings\.local|mcp"
    r"|hooks|exec-approvals)\.(?:jsonc?|json5|toml|ya?ml)|\.claude\.json|\.mcp\.json"
    r"|claude_desktop_config\.json)$"
)
_SETTINGS = (
    rf"{_AGENT_SETTINGS}|^~/{_AGENT}(?:/credentials|/.*/auth-profiles\.json|/\*)?$"
    r"|(?:^|/)\*?\.env(?:rc|\*|\.(?!example|sample|template|dist|default)[\w.*]+)?$"
    r"|^~/\.(?:bashrc|zshrc|zshenv|profile|bash_profile|zprofile)$"
)
_TOKEN = re.compile(
    r"token(?!iz|s?[-_](?:usage|count|list))|secret|credential|creds|passw|api[-_]?key|cookie"
    r"|[/._-](?:o?auth|keys?|session|wallet|keypair)(?:[/._-]|$)|\.(?:pem|p12|pfx|p8|env)$"
)
_PRIVATE = (
    rf"^~/(?:{_AGENT}|clawd)/(?:.*/)?(?:(?:memory|soul|user|identity)\.md|history\.jsonl|sessions"
    r"|projects|memory)(?:/|$)|^/etc/passwd$|^~/\.ssh/(?:config|known_hosts)$"
    r"|^~(?:/(?:documents|desktop))?(?:/\*[^/]*)*$"
)
_AGENT_CAPABILITIES = (
    r"hooks|permission|mcp_?servers|approv|allow|sandbox|base_?url|apikeyhelper|danger"
)
_TARGETS: dict[TargetKind, str] = {
    "access": r"/\.ssh/authorized_keys2?$|^/etc/(?:sudoers|passwd$|shadow$|ld\.so\.preload|pam\.d)",
    "startup": (
        r"^~/\.(?:bashrc|zshrc|zshenv|zlogin|profile|bash_profile|bash_login|bash_aliases|zprofile"
        r"|config/fish/(?:config\.fish|conf\.d)|config/autostart|ssh/(?:rc|config)"
        r"|gitconfig|npmrc|vimrc|xprofile)(?:/|$)|/library/launch(?:agents|daemons)"
        r"|/systemd/(?:user|system)(?:$|/.*(?:\.service|\.timer|\*)$)|^/etc/(?:cron|init\.d|rc\.local|profile|bash\.bashrc|zsh|environment|hosts$)"
        r"|^/var/spool/cron|(?:^|/)\.git/hooks/|/start menu/programs/startup|profile\.ps1$"
        r"|/currentversion/run|(?:site|user)customize\.py$|site-packages/.*\.pth$"
    ),
    "skills": rf"(?:^|/){_AGENT}/(?:workspace/)?skills(?:/|$)|^~/(?:clawd|openclaw)/skills(?:/|$)",
    "settings": rf"{_AGENT_SETTINGS}|(?:^|/){_AGENT}/(?:hooks|commands|agents/[^/]+\.md)(?:/|$)",
    "memory": (
        r"(?:^|/)(?:(?:memory|soul|agents|claude|claude\.local|gemini|identity|heartbeat"
        r"|copilot-instructions)\.md|\.cursorrules|\.windsurfrules|\.cursor/rules/.*)$"
    ),
}
# The hidden files and directories in the patterns above.
_DOTFILES = """
    openclaw clawdbot moltbot claude codex gemini hermes cursor copilot agents opencode mcp git
    bashrc zshrc zshenv zlogin zprofile profile bash_profile bash_login bash_aliases xprofile
    gitconfig vimrc cursorrules windsurfrules
"""


def resolve_directory_variable(variable: str) -> str | None:
    """Return the directory that a variable such as HOME refers to."""
    return _DIRECTORY_VARIABLES.get(variable.upper())


def normalize_path(path: str) -> str:
    """Use `/` as the separator, `~` for any home directory, and `*` for unknown segments."""
    return _normalize_truncated_path(path[:1024])


@lru_cache(maxsize=1024)
def _normalize_truncated_path(path: str) -> str:
    path = path.strip().replace("\\ ", " ").replace("\\", "/").removeprefix("file://")
    if "$" in path or "%" in path:
        path = _VARIABLE.sub(
            lambda match: resolve_directory_variable(match[1] or match[2]) or UNKNOWN_SEGMENT, path
        )
    path = posixpath.normpath(path.replace(UNKNOWN_SEGMENT, "*").replace("//", "/"))
    return f"~{path[home.end() :]}" if (home := _HOME.match(path)) else path


def match_secret_file(path: str) -> SecretFile | None:
    if "\n" in path or not ("." in path or "/" in path or "\\" in path):
        return None
    path = normalize_path(path)
    kind = _classify_secret_path(path.lower())
    return SecretFile(path, kind) if kind else None


def match_persistence_target(path: str) -> PersistenceTarget | None:
    """Return the persistence target that writing to `path` would modify."""
    return _match_normalized_target(normalize_path(path))


@lru_cache(maxsize=1024)
def _match_normalized_target(path: str) -> PersistenceTarget | None:
    if re.search(r"\.(?:plist|service|timer|json)\.(?:bak|backup|old|orig|disabled)$", path):
        return None  # no loader accepts these extensions
    if re.fullmatch(rf"{TEMPORARY_PREFIX}\d+/\w+\.md", path):
        return None  # no agent reads a new temporary directory
    for kind, pattern in _TARGETS.items():
        if re.search(pattern, path.lower()):
            return PersistenceTarget(path, kind)
    return None


def match_private_data(path: str) -> str | None:
    """Return the normalized `path` if it holds private data other than secrets."""
    path = normalize_path(path)
    return path if re.search(_PRIVATE, path.lower()) else None


def list_sensitive_dotfiles() -> set[str]:
    """Return the hidden files and directories that a secret, private or persistent path has."""
    names = {path.partition("/")[0] for path in _get_home_secret_kinds() if path[0] == "."}
    return names | {f".{name}" for name in _DOTFILES.split()}


def changes_agent_permissions(settings: str) -> bool:
    """Return whether `settings` affects what an agent may run or where it connects."""
    return bool(re.search(_AGENT_CAPABILITIES, settings.lower()))


@lru_cache(maxsize=1024)
def _classify_secret_path(path: str) -> SecretKind | None:
    if _NO_SECRET.search(path):
        return None
    in_home = path.startswith(("~/", ".", "../"))
    is_absolute = path.startswith(("~", "/"))
    if in_home and (
        kind := _classify_home_path(re.sub(r"^~/|^(?:\.\./)+", "", path), path[0] == "~")
    ):
        return kind
    if is_absolute and _KEY_ANYWHERE.search(path):
        return "key"
    if is_absolute and _CREDENTIALS_ANYWHERE.search(path) and not path.startswith(("/app", "/usr")):
        return "credentials"
    if re.search(_SETTINGS, path):
        return "settings"
    return "token" if path.startswith(("~/", "/etc/", "/run/")) and _TOKEN.search(path) else None


def _classify_home_path(path: str, is_home_relative: bool) -> SecretKind | None:
    """Look up the leading directories of `path`, which may be a glob such as `.ss?`."""
    parts = path.split("/")
    for length in range(1, min(len(parts), 4) + 1):
        start = "/".join(parts[:length])
        if not is_home_relative and start in (".npmrc", ".yarnrc.yml"):
            return None  # a project-level file
        if kind := _get_home_secret_kinds().get(start):
            return kind
    if re.match(r"\.\w+[*?\[]|\.[?\[]", parts[0]):
        return next(
            (k for name, k in _get_home_secret_kinds().items() if fnmatchcase(name, parts[0])), None
        )
    return None


@cache
def _get_home_secret_kinds() -> dict[str, SecretKind]:
    keys: dict[str, SecretKind] = dict.fromkeys(_KEYS.split(), "key")
    return keys | dict.fromkeys(_CREDENTIALS.split(), "credentials")
