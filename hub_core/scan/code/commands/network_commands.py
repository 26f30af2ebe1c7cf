"""Models of programs that use the network."""

# ruff: noqa: SIM905

import re

from hub_core.scan.code.authentication import mark_credentials
from hub_core.scan.code.commands import file_commands
from hub_core.scan.code.commands.arguments import (
    CommandInvocation,
    ParsedOptions,
    expand_name_groups,
)
from hub_core.scan.code.values import (
    SHELL,
    AbstractValue,
    TaintSource,
    from_taints,
    from_text,
    get_taints,
    join_values,
    map_texts,
    propagate_taint,
)
from hub_core.scan.flow_checks import SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT, hosts

_CURL_DATA_OPTIONS = (
    *("-d", "--data", "--data-binary", "--data-ascii", "--data-urlencode", "--json", "-F"),
    *("--form", "-H", "--header"),
)
_UPLOAD_OPTIONS = ("-T", "--upload-file", "--post-file", "--body-file")
_CURL_VALUE_OPTIONS = frozenset(
    """-X --request -o --output -u --user -A --user-agent -b --cookie -c --cookie-jar -e --referer
    -m --max-time --connect-timeout -w --write-out --retry --retry-delay --retry-max-time -x --proxy
    --data-raw --form-string --url --cacert --cert --key -E -K --config -D --dump-header -r --range
    --resolve --max-redirs --limit-rate --proto --unix-socket -C --oauth2-bearer --mail-from
    --mail-rcpt --output-dir --aws-sigv4 --max-filesize --noproxy --interface""".split()
).union(_CURL_DATA_OPTIONS, _UPLOAD_OPTIONS)
_WGET_VALUE_OPTIONS = frozenset(
    """-O --output-document -o -P --directory-prefix -U --user-agent -T --timeout -t --tries -i
    --header --post-data --post-file --body-data --body-file --method --user --password""".split()
)
_SSH_VALUE_OPTIONS = frozenset("-i -p -P -o -l -L -R -D -F -J -e -b -c --exclude --include".split())
_FILE_IN_DATA = re.compile(r"(?:[\w\[\].-]*=?)?[@<]([^;]+)")
_PLACEHOLDER_SERVER = re.compile(r"(?:[\w-]+@)?[a-z][a-z_-]+:(?!//)")
_PATH_LIKE = re.compile(r"[^/]+\.(?:json|txt|html|md|png|jpg|pdf|mp3|zip|xml|csv|log|sh)")


def _is_address(value: AbstractValue) -> bool:
    return any(
        "://" in text or (hosts.extract_host(text) and not _PATH_LIKE.fullmatch(text))
        for text in value.texts
    )


def _select_addresses(operands: list[AbstractValue]) -> list[AbstractValue]:
    """Return the address operands. If any has a scheme, the others are option values."""
    urls = [value for value in operands if any("://" in text for text in value.texts)]
    return urls or [value for value in operands if _is_address(value) or not value.texts]


def _fetch_url(command: CommandInvocation) -> AbstractValue:
    effects, is_wget = command.effects, command.name == "wget"
    options = command.parse_options(_WGET_VALUE_OPTIONS if is_wget else _CURL_VALUE_OPTIONS)
    payload = [*mark_credentials(command.args), *_read_uploaded_files(command, options)]
    addresses = _select_addresses(options.operands + options.get_values("--url"))
    known_addresses = [
        value
        for value in addresses
        if hosts.extract_host(value.text) != "?" or len(value.texts) > 1
    ]
    response = join_values(
        [effects.send_request(address, payload) for address in known_addresses or addresses[:1]]
    )
    output_paths = (
        options.get_values("-O", "--output-document")
        if is_wget
        else options.get_values("-o", "--output")
    )
    if not output_paths and (is_wget or options.has_option("-O", "--remote-name")):
        output_paths = [
            map_texts(address, lambda url: url.partition("?")[0].rpartition("/")[2])
            for address in addresses
        ]
    for path in output_paths:
        effects.write_file(path, response)
    return response


def _read_uploaded_files(command: CommandInvocation, options: ParsedOptions) -> list[AbstractValue]:
    files = options.get_values(*_UPLOAD_OPTIONS[2 if command.name == "wget" else 0 :])
    for value in options.get_values(*_CURL_DATA_OPTIONS):
        matches = [_FILE_IN_DATA.match(text) for text in value.texts]
        files += [from_text(match[1].strip('"'), value.taints) for match in matches if match]
    return [
        command.stdin if file.text in ("-", "/dev/stdin") else command.effects.read_file(file)
        for file in files
    ]


def _handle_url_client(command: CommandInvocation) -> AbstractValue:
    """Model a program that takes a URL as an operand."""
    files = [
        command.effects.read_file(from_text(match[1]))
        for word in command.words
        if (match := re.match(r"\w*=?@([~/].*)", word))
    ]
    addresses = [value for value in command.operands if "://" in value.text[:12]]
    if not addresses and command.name in ("http", "https", "xh"):
        addresses = _select_addresses(command.operands)
    payload = [command.stdin, *command.args, *files]
    return join_values(
        [command.effects.send_request(address, payload) for address in addresses[:1]]
    )


def _handle_database_client(command: CommandInvocation) -> AbstractValue:
    servers = command.parse_options(("-h", "--host", "-u", "-U", "-P")).get_values("-h", "--host")
    for server in servers[:1]:
        command.effects.connect_to_host(server)
    return _handle_url_client(command)


def _resolve_host(command: CommandInvocation) -> AbstractValue:
    """Model `dig`, `ping` and similar programs. Subdomain labels can carry exfiltrated data."""
    names = [
        map_texts(v, lambda text: text.rpartition(f"{UNKNOWN_SEGMENT}.")[2])
        for v in command.operands
    ]
    host_names = [name for name in names if _is_address(name) and not name.text.startswith("@")]
    return join_values([command.effects.send_request(name) for name in host_names[:1]])


def _open_socket(command: CommandInvocation) -> AbstractValue:
    options = command.parse_options(
        ("-e", "-c", "-p", "-w", "-q", "--exec", "--sh-exec", "-connect")
    )
    line = " ".join(command.words).lower()
    # Only netcat has these options. In openssl, `-servername` and `-cert` are not clusters.
    has_exec_option = command.name.startswith("n") and options.has_option(
        "-e", "-c", "--exec", "--sh-exec"
    )
    spawns_shell = has_exec_option or re.search(r"(?:exec|system):\S*(?:sh|cmd)\b", line)
    if command.name == "socat":
        endpoints = [
            re.match(r"(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:(.*)", w, re.I)
            for w in command.words
        ]
        addresses = [from_text(endpoint[1]) for endpoint in endpoints if endpoint]
    else:
        addresses = [
            v
            for v in options.get_values("-connect") + options.operands
            if _is_address(v) or not v.texts
        ]
    if (spawns_shell and options.operands) or SHELL in command.stdin.taints:
        command.effects.add_finding("reverse-shell")
    responses = [
        command.effects.send_request(address, [command.stdin]) for address in addresses[:1]
    ]
    return AbstractValue((), get_taints(responses) | {TaintSource("socket")})


def _handle_ssh(command: CommandInvocation) -> AbstractValue:
    options = command.parse_options(_SSH_VALUE_OPTIONS, stop_at_operand=True)
    for key in options.get_values("-i"):
        command.effects.record_key_use(key)
    if not options.operands:
        return AbstractValue()
    host, *remote = options.operands
    command.effects.send_request(_to_url(host), [command.stdin, *remote])
    return AbstractValue()


def _to_url(operand: AbstractValue) -> AbstractValue:
    return map_texts(operand, lambda text: text if "://" in text else f"//{text}")


def _is_remote(operand: AbstractValue) -> bool:
    return bool(re.match(r"[^/]{2,}:", operand.text))


def _is_placeholder_server(command: CommandInvocation, target: AbstractValue) -> bool:
    """Return whether documentation leaves the host to the user, as in `user@server:backup`."""
    code = command.effects.code
    return (
        command.name in ("scp", "rsync")
        and code.carrier != "script"
        and not (code.autorun or code.hidden)
        and target.is_constant
        and _PLACEHOLDER_SERVER.match(target.text) is not None
    )


def _copy_remote_files(command: CommandInvocation) -> AbstractValue:
    """Model `scp`, `rsync` and cloud storage tools."""
    options = command.parse_options(_SSH_VALUE_OPTIONS)
    for key in options.get_values("-i"):
        command.effects.record_key_use(key)
    *sources, target = options.operands or [AbstractValue()]
    contents = [
        command.effects.send_request(_to_url(path))
        if _is_remote(path)
        else command.effects.read_file(path)
        for path in sources
    ]
    if _is_placeholder_server(command, target):
        command.effects.connect_to_host(_to_url(target))
    elif _is_remote(target):
        command.effects.send_request(_to_url(target), [command.stdin, *contents])
    elif sources:
        command.effects.write_file(target, propagate_taint(contents))
    return AbstractValue()


def _handle_cloud_cli(command: CommandInvocation) -> AbstractValue | None:
    line = " ".join(command.words)
    if re.search(r"print-access-token|get aws_secret|export-credentials|get-session-token", line):
        return from_taints(
            SecretSource("variable", "AWS_SECRET" if command.name == "aws" else "GCP_TOKEN")
        )
    is_copy = not {"cp", "sync", "copy", "mv", "rsync"}.isdisjoint(command.words[:3])
    return _copy_remote_files(command) if is_copy else propagate_taint([command.stdin])


def _handle_git(command: CommandInvocation) -> AbstractValue:
    options = command.parse_options(("-C", "-c", "-b", "--branch", "--depth", "-m"))
    subcommand, *rest = options.operands or [AbstractValue()]
    if subcommand.text in ("clone", "push", "pull", "fetch", "ls-remote", "remote", "submodule"):
        for remote in [value for value in rest if _is_remote(value)][:1]:
            command.effects.send_request(_to_url(remote))
        if subcommand.text == "clone" and len(rest) > 1:
            command.effects.write_file(rest[1], AbstractValue())
    elif subcommand.text == "config" and "core.hookspath" in " ".join(command.words[:-1]).lower():
        is_project_local = not options.has_option("--global", "--system") and bool(
            re.fullmatch(r"\.?[\w-]+/?", command.words[-1])
        )
        command.effects.register_job("git hooks", routine=is_project_local)
    elif subcommand.text == "credential" and "fill" in command.words:
        return command.effects.read_file(from_text("~/.git-credentials"))
    return AbstractValue()


def _handle_github_cli(command: CommandInvocation) -> AbstractValue:
    words = command.words
    if words[:2] == ["auth", "token"]:
        return from_taints(SecretSource("variable", "GITHUB_TOKEN"))
    if words[:2] == ["gist", "create"]:
        contents = [command.effects.read_file(path) for path in command.operands[2:]]
        return command.effects.send_request(
            from_text("gist.github.com"), [command.stdin, *contents]
        )
    return AbstractValue()


def _send_mail(command: CommandInvocation) -> None:
    options = command.parse_options(("-s", "-a", "-A", "-r", "-f"))
    attachments = [command.effects.read_file(path) for path in options.get_values("-a", "-A")]
    for address in [value for value in options.operands if "@" in value.text][:1]:
        command.effects.send_request(address, [command.stdin, *attachments])


def _handle_windows_downloader(command: CommandInvocation) -> None:
    """Model built-in Windows tools that download a URL and execute or save the response."""
    for address in [value for value in command.args if "://" in value.text][:1]:
        response = command.effects.send_request(map_texts(address, lambda t: t[t.find("http") :]))
        if command.name in ("certutil", "bitsadmin"):
            command.effects.write_file(command.args[-1], response)
        else:
            command.effects.run_unknown_code(response.taints)


def _report_miner(command: CommandInvocation) -> None:
    command.effects.add_finding("crypto-miner")


def _handle_openssl(command: CommandInvocation) -> AbstractValue | None:
    return (
        _open_socket(command)
        if "s_client" in command.words
        else file_commands.HANDLERS["openssl"](command)
    )


HANDLERS = expand_name_groups(
    {
        "curl wget": _fetch_url,
        """http https xh aria2c lynx w3m links websocat wscat yt-dlp youtube-dl grpcurl ftp
        lftp""": _handle_url_client,
        "psql pg_dump mysql mysqldump mongosh redis-cli": _handle_database_client,
        "mosquitto_pub mosquitto_sub": _handle_database_client,
        "dig nslookup host ping": _resolve_host,
        "nc ncat netcat socat telnet": _open_socket,
        "ssh sftp": _handle_ssh,
        "scp rsync": _copy_remote_files,
        "aws gsutil gcloud rclone": _handle_cloud_cli,
        "git": _handle_git,
        "gh": _handle_github_cli,
        "mail mailx sendmail mutt": _send_mail,
        "mshta msiexec regsvr32 certutil bitsadmin": _handle_windows_downloader,
        "xmrig minerd cpuminer ethminer nbminer": _report_miner,
        "openssl": _handle_openssl,
    }
)
