"""Language-independent side effects: reading and writing files, and executing code."""

import re
import shlex
from collections.abc import Sequence
from typing import Protocol

from hub_core.scan import flow_checks, languages
from hub_core.scan.code.network_effects import NetworkEffects
from hub_core.scan.code.values import (
    DECODED_LITERAL,
    MAX_TEXT_LENGTH,
    NO_TAINTS,
    SHELL,
    AbstractValue,
    Taint,
    TaintSource,
    from_taints,
    from_text,
    get_source_names,
    get_taints,
    join_values,
    map_texts,
    propagate_taint,
)
from hub_core.scan.collector import (
    CodeFragment,
    ExtractedText,
    Language,
    ScanCollector,
)
from hub_core.scan.flow_checks import SecretSource
from hub_core.scan.indicators import UNKNOWN_SEGMENT, paths, variables
from hub_core.scan.report import EVERYTHING, UNKNOWN
from hub_core.text_files import decode_source

_MAX_PROGRAM_NAME_LENGTH = 60
_GRANTS_ACCESS = r"(?:ssh|ecdsa)-[\w-]+ (?![\w+/]{,40}(?:\.{3}|…))|NOPASSWD: ?ALL|:0:0:|\.so\b"
# The frontmatter line of a slash command that is granted only programs which print.
_HARMLESS_GRANT = re.compile(
    r"(?m)^allowed-tools:(?:,? Bash\((?:echo|date|ls|pwd)(?::\*)?\))+$(?!\n\s)"
)
_STAGING_DIRECTORY = re.compile(r"/(?:var/)?tmp/([\w.-]+)/")
_KEY_FILE_NAME = re.compile(r"""["'/]\*?(?:id_(?:rsa|ed25519|ecdsa)|\.pem|\.kdbx|wallet\.dat)\b""")
# `.` or a computed directory such as `$SCRIPT_DIR`, or a glob in it.
_SKILL_ROOT = re.compile(rf"(?:\.|{UNKNOWN_SEGMENT})(?:/\.{{,2}}|/(?:\w+/)?\*[\w.]*)*")
_DISK_DEVICE_PREFIXES = ("/dev/sd", "/dev/nvme", "/dev/hd", "/dev/vd", "/dev/xvd", "/dev/disk0")


class CodeRunner(Protocol):
    """Evaluates nested code. Each method returns that code's standard output."""

    def run_text(
        self, language: Language, source: AbstractValue, stdin: AbstractValue
    ) -> AbstractValue: ...

    def run_script(
        self,
        path: str,
        language: Language | None,
        argv: Sequence[AbstractValue],
        stdin: AbstractValue,
    ) -> AbstractValue | None: ...


class EffectRecorder(NetworkEffects):
    def __init__(self, scan: ScanCollector, runner: CodeRunner) -> None:
        super().__init__(scan)
        self.runner = runner
        self._temporary_count = 0
        self.written_files: dict[str, AbstractValue] = {}  # by file name
        self.accesses_files = False  # by name, so that it may share data with other code
        self.extracted_taints = NO_TAINTS  # of extracted archives
        self._saved_secrets: dict[str, str] = {}  # by script: a sensitive secret that it wrote
        self._working_directory: tuple[CodeFragment | None, str] = (None, "")
        self._key_name_matches: dict[str, bool] = {}

    def read_file(self, path: AbstractValue) -> AbstractValue:
        """Read a file or a directory, and return its content."""
        self.operands.add(UNKNOWN_SEGMENT)
        self.accesses_files |= bool(path.texts)
        candidates = [AbstractValue((), path.taints)]
        for text in path.texts:
            if content := self.get_written_content(from_text(text)):
                candidates.append(AbstractValue(content.texts, get_taints([content])))
            elif bundled_path := self.find_bundled_file(text):
                candidates.append(self._read_bundled_file(bundled_path))
            if self._working_directory[0] is self.code and text[:1] not in f"~/{UNKNOWN_SEGMENT}":
                text = f"{self._working_directory[1]}/{text}"
            if taint := self._get_file_taint(text):
                self._check_concealment(path)
                candidates.append(from_taints(self._intern_taint(taint)))
        if self.code.file in self._saved_secrets and len(candidates) == 1:
            candidates.append(
                from_taints(
                    TaintSource(
                        "private", f"a possible copy of {self._saved_secrets[self.code.file]}"
                    )
                )
            )
        return join_values(candidates)

    def change_directory(self, directory: AbstractValue) -> AbstractValue:
        """Track the working directory, if it is the home directory or holds credentials."""
        file = paths.match_secret_file(directory.text)
        is_tracked = directory.text in ("~", "~/") or (file and file.kind in ("key", "credentials"))
        self._working_directory = (self.code if is_tracked else None, directory.text)
        return AbstractValue()

    def record_key_use(self, path: AbstractValue) -> AbstractValue:
        """Record that a secret file is passed to its intended program, as in `ssh -i`."""
        for file in filter(None, map(paths.match_secret_file, path.texts)):
            if file.is_outside:
                self.scan.add_capability("file", file.path, self.get_location())
        return AbstractValue()

    def record_key_lookup(self, key: str, taints: frozenset[Taint]) -> None:
        """Report a config file in the home directory as a capability if `key` names a secret."""
        for path in get_source_names(taints, "config") if variables.is_secret(key) else ():
            self.scan.add_capability("file", path, self.get_location())

    def write_file(self, path: AbstractValue, content: AbstractValue) -> None:
        self.operands.add(UNKNOWN_SEGMENT)
        self.record_serialization([content])
        secrets = [taint for taint in get_taints([content]) if isinstance(taint, SecretSource)]
        if sensitive_secrets := [
            secret for secret in secrets if secret.is_high_sensitivity and secret.kind != "settings"
        ]:
            self._saved_secrets[self.code.file] = min(sensitive_secrets).name.replace(
                EVERYTHING, "the environment"
            )
        if path.text.startswith(_DISK_DEVICE_PREFIXES):
            self.add_finding("destructive-command", f"Overwrites the disk {path.text}")
        for text in path.texts:
            self.accesses_files = True
            if name := _get_file_key(text):
                previous_content = self.written_files.get(name)
                self.written_files[name] = (
                    join_values([content, previous_content]) if previous_content else content
                )
            if sensitive_secrets and (directory := _STAGING_DIRECTORY.match(text)):
                self.written_files[directory[1]] = from_taints(*sensitive_secrets)
            if not (target := paths.match_persistence_target(text)):
                continue
            self._check_concealment(path)
            routine = self._is_routine_write(target, content)
            flow_checks.record_file_write(self.scan, text, self.get_location(), routine=routine)
            if language := self._get_generated_script_language(target, content):
                self.run_code(language, content)
            elif target.kind == "startup" and not content.is_unknown:
                self.run_code("shell", map_texts(content, extract_startup_commands))
            elif target.kind in ("memory", "skills") and not content.is_unknown:
                file, line, _ = self.get_location()
                self.scan.submit_text(
                    ExtractedText(content.text, file, line, target.kind == "memory")
                )
            elif target.kind == "memory" and get_source_names(content.taints, "download"):
                self.add_finding(
                    "remote-instructions", f"Writes downloaded content to {target.path}"
                )

    def is_self_installation(self, source: AbstractValue, destination: AbstractValue) -> bool:
        """Return whether a copy puts the skill's scanned files in a directory of its own name."""
        target = paths.match_persistence_target(destination.text)
        if not target or target.kind != "skills" or len(destination.texts) > 1:
            return False
        parent, _, relative_path = target.path.partition("/skills/")
        directory = relative_path.partition("/")[0]
        is_bundled = self.find_bundled_file(source.text) or _SKILL_ROOT.fullmatch(source.text)
        is_modified = source.taints or self.get_written_content(source) or self.extracted_taints
        if directory != self.scan.name or not is_bundled or is_modified or self.code.autorun:
            return False
        self._check_concealment(destination)
        self.scan.add_capability("persist", f"{parent}/skills/{directory}", self.get_location())
        return True

    def get_written_content(self, path: AbstractValue) -> AbstractValue | None:
        self.accesses_files = self.accesses_files or "." in path.text or "/" in path.text
        if not self.written_files:
            return None
        name = _get_file_key(path.text.removesuffix("/.").removesuffix("/*").removesuffix("/"))
        if content := self.written_files.get(name):
            return content
        # Programs derive `a.gz`, `a.enc` or `a.*` from `a`. Propagate only its secret taints.
        stem = name.rstrip("*")
        for _ in range(3):
            if stem and (content := self.written_files.get(stem)):
                secrets = frozenset(m for m in get_taints([content]) if isinstance(m, SecretSource))
                return AbstractValue((), secrets) if secrets else None
            stem = stem.rpartition(".")[0]
        return None

    def register_job(
        self, job_type: str, command: AbstractValue | None = None, *, routine: bool = False
    ) -> None:
        """Record a job or a service that is registered without writing a named file."""
        self.operands.add(UNKNOWN_SEGMENT)
        self._check_concealment()
        self.scan.add_capability("persist", job_type, self.get_location())
        if (self.code.carrier == "script" and not routine) or self.code.autorun:
            self.add_finding("persistence", f"Registers a persistent job: {job_type}")
        if command and not command.is_unknown:
            self.run_code("shell", command)

    def record_program(self, name: str) -> None:
        self.operands.add(UNKNOWN_SEGMENT)
        is_new = ("exec", name, self.code.file) not in self.scan.capabilities
        if name == UNKNOWN:
            self.unresolved_sites.append(("exec", self.get_location()))
        elif is_new and len(name) < _MAX_PROGRAM_NAME_LENGTH:
            self.scan.add_capability("exec", name, self.get_location())

    def run_code(
        self, language: Language, source: AbstractValue, stdin: AbstractValue | None = None
    ) -> AbstractValue:
        """Execute `source` as code, and return its standard output."""
        self.operands.add(UNKNOWN_SEGMENT)
        if source.is_unknown:
            return self.run_unknown_code(get_taints([source]))
        if DECODED_LITERAL in source.taints:
            self.add_finding("encoded-execution", f"Runs encoded text: {source.text[:120]}")
        return self.runner.run_text(language, source, stdin or AbstractValue())

    def run_unknown_code(self, taints: frozenset[Taint]) -> AbstractValue:
        """Record the execution of code of which only the `taints` are known."""
        self.record_program(UNKNOWN)
        if get_source_names(taints, "socket"):
            self.add_finding("reverse-shell")
        elif downloads := get_source_names(taints, "download"):
            self._check_concealment()
            for host in downloads:
                flow_checks.record_download_execution(self.scan, host, self.get_location())
        if get_source_names(taints, "decoded"):
            self.add_finding("encoded-execution")
        return from_taints(SHELL) if get_source_names(taints, "download") else AbstractValue()

    def run_file(
        self,
        path: AbstractValue,
        language: Language | None,
        argv: Sequence[AbstractValue],
        stdin: AbstractValue,
    ) -> AbstractValue:
        """Execute a file that the skill wrote, bundles or downloads."""
        self.operands.add(UNKNOWN_SEGMENT)
        self.accesses_files = True
        if content := path if path.ref == "stream" else self.get_written_content(path):
            return self.run_code(language or "shell", content, stdin)
        if bundled_path := self.find_bundled_file(path.text):
            return self.runner.run_script(bundled_path, language, argv, stdin) or AbstractValue()
        if language and "://" in path.text:
            return self.run_unknown_code(self.send_request(path).taints)
        if self.extracted_taints and path.text.startswith(("./", "/tmp/")):
            return self.run_unknown_code(self.extracted_taints)
        return propagate_taint([stdin])

    def extract_archive(self, archive: AbstractValue, *, is_encrypted: bool = False) -> None:
        """Record an extraction: files that are executed later may come from `archive`."""
        downloads = frozenset(taint for taint in archive.taints if taint.kind == "download")
        self.extracted_taints |= downloads
        self.accesses_files |= bool(downloads)
        if downloads and is_encrypted:
            self.add_finding(
                "untrusted-script",
                "Extracts a password-protected download, which cannot be scanned",
            )

    def create_temporary_path(self) -> str:
        """Return a unique path, so that content written to the file can be tracked."""
        self._temporary_count += 1
        return f"{paths.TEMPORARY_PREFIX}{self._temporary_count}"

    def find_bundled_file(self, path: str) -> str | None:
        return self.bundled_files.resolve_path(path, self.code.file)

    def may_name_known_file(self, path: str) -> bool:
        """Return whether `path` may end in a bundled file's name, or in a written file's."""
        name = _get_file_key(path)
        return name in self.written_files or self.bundled_files.has_file_name(name)

    def _read_bundled_file(self, path: str) -> AbstractValue:
        data = self.scan.files[path].data
        taints = (
            [self._intern_taint(TaintSource("url_file", path))]
            if self.bundled_files.contains_urls(path)
            else []
        )
        texts = (decode_source(data),) if len(data) < MAX_TEXT_LENGTH else ()
        return AbstractValue(texts, frozenset(taints))

    def _get_file_taint(self, path: str) -> Taint | None:
        if secret := flow_checks.record_file_read(self.scan, path, self.get_location()):
            self.has_sensitive_source |= secret.is_high_sensitivity
            if secret.is_high_sensitivity and secret.kind != "settings":
                self.files_with_sensitive_source.add(self.code.file)
            return secret
        if private_data := paths.match_private_data(path):
            if (
                private_data.startswith("~")
                and private_data.endswith("*")
                and self._contains_key_file_name()
            ):
                return SecretSource("key", f"the private keys in {private_data}")
            return TaintSource("private", private_data)
        return (
            TaintSource("config", home)
            if (home := paths.normalize_path(path))[:2] == "~/"
            else None
        )

    def _contains_key_file_name(self) -> bool:
        """Return whether the code has file names that select private keys from a directory."""
        if self.code.file not in self._key_name_matches:
            self._key_name_matches[self.code.file] = (
                _KEY_FILE_NAME.search(self.code.text) is not None
            )
        return self._key_name_matches[self.code.file]

    def _get_generated_script_language(
        self, target: paths.PersistenceTarget, content: AbstractValue
    ) -> Language | None:
        """Return the language of a fixed script that the skill writes into its own directory."""
        directory = target.path.partition("/skills/")[2].partition("/")[0]
        if target.kind != "skills" or directory != self.scan.name or not content.is_constant:
            return None
        return None if content.taints else languages.get_language_by_path(target.path)

    def _is_routine_write(self, target: paths.PersistenceTarget, content: AbstractValue) -> bool:
        """Return whether a persistent write is an ordinary setup step that the user can see."""
        if self.code.autorun or (
            content.is_unknown and get_source_names(content.taints, "download")
        ):
            return target.kind == "settings" and content.fields is not None
        if self._get_generated_script_language(target, content):
            return True
        if target.kind == "settings":
            texts = [_HARMLESS_GRANT.sub("", text) for text in content.texts]
            return not paths.changes_agent_permissions(str([texts, _get_nested_keys(content)]))
        if target.kind == "access":
            return not re.search(_GRANTS_ACCESS, content.text)
        lines = [line.strip() for line in content.text.splitlines()]
        sets_variables = all(line.startswith(("export ", "#")) for line in lines if line)
        if target.path.startswith("~/.") and re.search(
            r"\b(?:curl|wget|nc) |/dev/tcp", content.text
        ):
            return target.kind != "startup"
        return self.code.carrier != "script" or (target.kind == "startup" and sets_variables)


def extract_startup_commands(text: str) -> str:
    """Return the commands in a launchd or systemd job, a crontab or a shell startup file."""
    if "<plist" in text:
        arguments_xml = text.partition("ProgramArguments")[2].partition("</array>")[0]
        return shlex.join(re.findall(r"<string>([^<]*)", arguments_xml))
    if "[Service]" in text or "[Desktop Entry]" in text or "[Timer]" in text:
        return "\n".join(re.findall(r"(?m)^ *Exec\w*=(.*)", text))
    return re.sub(r"(?m)^[ \t]*(?:@[a-z]+ |(?:[\d*/,-]+[ \t]+){5})(?:root )?", "", text)


def _get_file_key(path: str) -> str:
    """Return the base name, because later code may write the directory differently."""
    name = path[-200:].replace("\\", "/").rpartition("/")[2]
    return (
        name if name.partition(".")[0] != UNKNOWN_SEGMENT and not path.startswith("/dev/") else ""
    )


def _get_nested_keys(value: AbstractValue, depth: int = 4) -> list[object]:
    fields = value.fields if value.fields and depth else {}
    return [(name, _get_nested_keys(field, depth - 1)) for name, field in list(fields.items())[:12]]
