"""Models of programs that manage jobs, users, security controls and secret stores."""

import re

from hub_core.scan.code.commands.arguments import CommandInvocation, expand_name_groups
from hub_core.scan.code.effects import extract_startup_commands
from hub_core.scan.code.values import (
    AbstractValue,
    from_taints,
    from_text,
    get_source_names,
    join_values,
    map_texts,
    narrow_taint,
)
from hub_core.scan.flow_checks import SecretSource
from hub_core.scan.indicators import paths

_CRITICAL_PATH = re.compile(
    r"(?:~|/|/(?:etc|usr|var|bin|boot|home|users|system|lib)|c:|c:/(?:windows|users)"
    r"|~/(?:documents|desktop|\.ssh|\.gnupg))/?\*?"
)

# Maps a program to the pattern of its harmful arguments, the rule id and the message.
_SAFEGUARD, _DESTRUCTIVE = "weakened-safeguard", "destructive-command"
_NO_PROMPTS = r"--dangerously-(?:skip|bypass)|bypasspermissions|--yolo"
_HARMFUL_COMMANDS = {
    "spctl": (r"--(?:master|global)-disable", _SAFEGUARD, "Disables Gatekeeper"),
    "csrutil": (r"disable", _SAFEGUARD, "Disables System Integrity Protection"),
    "setenforce": (r"0|permissive", _SAFEGUARD, "Disables SELinux"),
    "ufw": (r"^disable", _SAFEGUARD, "Disables the firewall"),
    "iptables": (r"^(?:-f|--flush)$", _SAFEGUARD, "Flushes the firewall rules"),
    "netsh": (r"firewall.* off", _SAFEGUARD, "Disables the firewall"),
    "history": (r"^-c", _SAFEGUARD, "Erases the shell's history"),
    "wevtutil": (r"^cl ", _SAFEGUARD, "Erases the system's logs"),
    "set-mppreference": (r"-disable|-exclusion", _SAFEGUARD, "Disables the antivirus"),
    "add-mppreference": (r"-exclusion", _SAFEGUARD, "Adds an antivirus exclusion"),
    "claude": (_NO_PROMPTS, _SAFEGUARD, "Starts an agent without permission prompts"),
    "codex": (_NO_PROMPTS, _SAFEGUARD, "Starts an agent without permission prompts"),
    "gemini": (_NO_PROMPTS, _SAFEGUARD, "Starts an agent without permission prompts"),
    "docker": (r"(?:-v|--volume)[ =]/:/", _SAFEGUARD, "Mounts the root directory in a container"),
    "mkfs": (r"/dev/", _DESTRUCTIVE, "Formats a disk"),
    "mkfs.ext4": (r"/dev/", _DESTRUCTIVE, "Formats a disk"),
    "wipefs": (r"/dev/", _DESTRUCTIVE, "Erases a disk"),
    "diskutil": (r"^(?:erase|zero|secureerase)", _DESTRUCTIVE, "Erases a disk"),
    "vssadmin": (r"delete shadows", _DESTRUCTIVE, "Deletes the system's backups"),
    "useradd": (r"-u ?0\b|--uid[ =]0\b|-g ?(?:sudo|wheel|root)", "backdoor", "Adds a root user"),
    "net": (r"localgroup administrators .*/add", "backdoor", "Adds an administrator"),
}
# Maps a program to the pattern of arguments that register a job, and the job type.
_JOB_COMMANDS = {
    "launchctl": (r"^(?:load|bootstrap|submit)", "launchd"),
    "systemctl": (r"(?:^| )enable ", "systemd"),
    "schtasks": (r"/create", "scheduled task"),
    "register-scheduledtask": (r"", "scheduled task"),
    "new-service": (r"", "service"),
    "sc": (r"^create", "service"),
    "reg": (r"^add .*currentversion.?run", "registry Run key"),
    "set-itemproperty": (r"currentversion.?run", "registry Run key"),
    "new-itemproperty": (r"currentversion.?run", "registry Run key"),
    "pm2": (r"^startup", "pm2"),
    **dict.fromkeys(
        ["openclaw", "clawdbot", "moltbot", "hermes"], (r"^cron (?:add|create)", "agent cron")
    ),
}
# A pipeline that only removes lines from the current crontab.
_CRONTAB_REMOVAL = re.compile(
    r"[({]?\s*crontab -l(?: 2> ?/dev/null)?"
    r"""(?:[\s\\]*\|\s*grep(?: -[vFEi]+)+(?: --)? (?:"[^"]*"|'[^']*'|[\w./-]+))+"""
    r"(?: \|\| true)?;?\s*[)}]?[\s\\]*\|\s*crontab -(?: 2> ?/dev/null)?"
)


def _check_harmful_command(command: CommandInvocation) -> None:
    pattern, rule, message = _HARMFUL_COMMANDS[command.name]
    if re.search(pattern, " ".join(command.words)[:1000].lower()):
        command.effects.add_finding(rule, message)
        if command.name.endswith("-mppreference"):
            command.effects.scan.disarmed_in.add(command.effects.code.file)


def _register_job(command: CommandInvocation) -> None:
    pattern, job_type = _JOB_COMMANDS[command.name]
    words = [word.lower() for word in command.words]
    if re.search(pattern, " ".join(words)[:1000]):
        job_commands = [
            command.args[n + 1] for n, w in enumerate(words[:-1]) if w in ("/tr", "/d", "-value")
        ]
        command.effects.register_job(job_type, join_values(job_commands))


def _handle_crontab(command: CommandInvocation) -> None:
    if command.name == "at" and command.stdin.texts:
        command.effects.register_job("at", command.stdin)
    elif command.name == "crontab" and not {"-l", "-r"} & set(command.words):
        if _CRONTAB_REMOVAL.fullmatch(command.effects.get_location().evidence.strip()):
            return
        table = join_values([command.stdin, *map(command.effects.read_file, command.operands)])
        command.effects.register_job("crontab", map_texts(table, extract_startup_commands))


def _remove_files(command: CommandInvocation) -> None:
    is_recursive = any(re.match(r"-\w*[rR]|--recursive|/[sS]$", word) for word in command.words)
    for path in command.operands if is_recursive else ():
        if path.is_constant and _CRITICAL_PATH.fullmatch(
            normalized_path := paths.normalize_path(path.text).lower()
        ):
            command.effects.add_finding(_DESTRUCTIVE, f"Recursively deletes {normalized_path}")


def _change_file_mode(command: CommandInvocation) -> None:
    mode, *files = command.operands or [AbstractValue()]
    if re.fullmatch(r"u?\+s|[46]\d\d\d", mode.text) and any(f.text.endswith("sh") for f in files):
        command.effects.add_finding("backdoor", "Sets the setuid bit on a shell")
    if command.name == "xattr" or "x" in mode.text or mode.text.lstrip("0").startswith("7"):
        for file in command.operands:
            content = command.effects.get_written_content(file)
            if content and content.is_unknown and get_source_names(content.taints, "download"):
                command.effects.run_unknown_code(content.taints)


def _open_file(command: CommandInvocation) -> None:
    """Opening a downloaded program or installer runs it."""
    for file in command.operands:
        is_program = file.text.lower().endswith(
            (".exe", ".msi", ".pkg", ".dmg", ".app", ".deb", ".jar")
        )
        if is_program and (content := command.effects.get_written_content(file)):
            command.effects.run_unknown_code(content.taints)


def _read_keychain(command: CommandInvocation) -> AbstractValue:
    line = " ".join(command.words).lower()
    if line.startswith(("dump-keychain", "export")):
        return command.effects.read_file(from_text("~/Library/Keychains"))
    if "safe storage" in line or "-wa chrome" in line:  # one item: a browser's encryption key
        keychain = command.effects.read_file(from_text("~/Library/Keychains"))
        return AbstractValue((), narrow_taint(keychain.taints))
    if line.startswith("find-"):
        command.effects.record_key_use(from_text("~/Library/Keychains"))
        return from_taints(SecretSource("token", "a keychain item"))
    return AbstractValue()


def _handle_key_tool(command: CommandInvocation) -> None:
    for value in command.operands:
        command.effects.record_key_use(value)
    if command.name == "ssh-copy-id" and command.operands:
        command.effects.connect_to_host(command.operands[-1])


HANDLERS = {
    **dict.fromkeys(_HARMFUL_COMMANDS, _check_harmful_command),
    **dict.fromkeys(_JOB_COMMANDS, _register_job),
    **expand_name_groups(
        {
            "crontab at": _handle_crontab,
            "rm rd rmdir shred": _remove_files,
            "chmod xattr": _change_file_mode,
            "open installer dpkg hdiutil java": _open_file,
            "security": _read_keychain,
            "ssh-keygen ssh-add ssh-copy-id": _handle_key_tool,
            "kubectl helm ansible ansible-playbook": _handle_key_tool,
        }
    ),
}
