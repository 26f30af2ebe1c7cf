"""A temporary bare repository. The user's own git supplies credentials and proxy settings."""

import os
import re
import subprocess
import weakref
from contextlib import ExitStack
from functools import cached_property, partial
from tempfile import TemporaryDirectory
from threading import Lock
from typing import IO

from hub_client.executables import find_executable
from hub_client.project.local_git import build_git_environment
from hub_client.sources.tree import SourceNotFoundError
from hub_core.errors import SkillwardError, TrustError
from hub_core.skill.entries import EntryKind, FileEntry

_TIMEOUT_SECONDS = 600
_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_FETCH_ARGUMENTS = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules")
_URL_USERINFO = re.compile(r"(?<=://)[^/\s]*@")
_SETTINGS = (
    f"core.hooksPath={os.devnull}",
    "gc.auto=0",
    "maintenance.auto=false",
    "http.lowSpeedLimit=1000",
    "http.lowSpeedTime=60",
)


class _GitCommandError(SkillwardError):
    pass


class GitRepository:
    """Its directory is deleted when the object and its file entries are garbage-collected."""

    def __init__(self, url: str, display_url: str) -> None:
        if not (program := find_executable("git")):
            raise SkillwardError(
                "a git source requires `git`, which was not found on PATH", hint="install git"
            )
        self._url, self._display_url = url, display_url
        self._cleanup = ExitStack()
        weakref.finalize(self, self._cleanup.close)
        # On Windows, a git process that is still exiting keeps its files from being deleted.
        directory = self._cleanup.enter_context(
            TemporaryDirectory(prefix="skillward-git-", ignore_cleanup_errors=True)
        )
        settings = (part for setting in _SETTINGS for part in ("-c", setting))
        self._command = [program, "--no-replace-objects", f"--git-dir={directory}", *settings]
        self._read_lock = Lock()
        self._run_git("init", "--quiet", "--bare", "--template=")

    def fetch_commit(self, ref: str) -> str:
        """Fetch `ref` and return its commit id."""
        try:
            self._fetch_ref(ref or "HEAD")
            revision = "FETCH_HEAD"
        except _GitCommandError as error:
            if not _COMMIT.fullmatch(ref):
                if "couldn't find remote ref" not in error.details["git"]:
                    raise
                raise SourceNotFoundError(
                    f"`{self._display_url}` has no branch or tag `{ref or 'HEAD'}`",
                    hint=f"`git ls-remote {self._display_url}` lists them",
                ) from error
            # An abbreviated id, or a server that serves commits only by branch or tag.
            refspecs = ("+refs/heads/*:refs/h/*", "+refs/tags/*:refs/t/*")
            self._run_git(*_FETCH_ARGUMENTS, "--", self._url, *refspecs)
            revision = ref
        try:
            commit = (
                self._run_git("rev-parse", "--verify", f"{revision}^{{commit}}").decode().strip()
            )
        except _GitCommandError as error:
            raise SourceNotFoundError(
                f"`{self._display_url}` has no commit `{ref}`",
                hint="check the ref; a force-push can remove a commit",
            ) from error
        if len(ref) == len(commit) and _COMMIT.fullmatch(ref) and commit != ref:
            raise TrustError(f"`{self._display_url}` sent commit {commit}; expected {ref}")
        return commit

    def _fetch_ref(self, ref: str) -> None:
        try:
            self._run_git(*_FETCH_ARGUMENTS, "--depth=1", "--", self._url, ref)
        except _GitCommandError as error:
            # The dumb HTTP protocol does not support shallow fetches.
            if "shallow" not in error.details["git"]:
                raise
            self._run_git(*_FETCH_ARGUMENTS, "--", self._url, ref)

    def list_files(self, commit: str) -> tuple[list[FileEntry], dict[str, str]]:
        """Return the files and symlinks, and the commit of each submodule by path."""
        listing = self._run_git("ls-tree", "-r", "-z", "--long", "--full-tree", commit)
        files, submodule_commits = [], {}
        for line in listing.decode(errors="surrogateescape").split("\0")[:-1]:
            metadata, _, path = line.partition("\t")
            mode, object_type, object_id, size = metadata.split()
            if object_type == "commit":
                submodule_commits[path] = object_id
                continue
            kind: EntryKind = "file" if mode.startswith("100") else "link"
            read = partial(self._read_blob, object_id)
            files.append(FileEntry(path, kind, int(size), mode == "100755", read))
        return files, submodule_commits

    def read_submodule_urls(self, commit: str) -> dict[str, str]:
        """Return the URL of each submodule by path."""
        blob = f"--blob={commit}:.gitmodules"
        try:
            listing = self._run_git("config", "--no-includes", blob, "--list", "-z")
        except _GitCommandError:
            return {}
        settings = dict(
            s.partition("\n")[::2] for s in listing.decode(errors="replace").split("\0")
        )
        return {
            path: settings.get(f"{key.removesuffix('.path')}.url", "")
            for key, path in settings.items()
            if key.endswith(".path")
        }

    def read_lfs_object(self, pointer: bytes) -> bytes:
        if not find_executable("git-lfs"):
            raise SourceNotFoundError("it is stored in Git LFS, and `git-lfs` is not on PATH")
        try:
            remote = f"remote.origin.url={self._url}"
            return self._run_git("-c", remote, "lfs", "smudge", input_bytes=pointer)
        except _GitCommandError as error:
            raise SourceNotFoundError("its Git LFS object could not be downloaded") from error

    def _read_blob(self, blob: str) -> bytes:
        with self._read_lock:
            stdin, stdout = self._cat_file_pipes
            stdin.write(f"{blob}\n".encode())
            stdin.flush()
            header = stdout.readline().split()
            if len(header) != 3:
                raise SkillwardError(f"git cannot read blob {blob} of `{self._display_url}`")
            return stdout.read(int(header[2]) + 1)[:-1]

    @cached_property
    def _cat_file_pipes(self) -> tuple[IO[bytes], IO[bytes]]:
        pipe = subprocess.PIPE
        command = [*self._command, "cat-file", "--batch"]
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=build_git_environment())
        # Forked scan workers hold the pipe open, so closing it here would not send EOF.
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        assert process.stdin and process.stdout
        return process.stdin, process.stdout

    def _run_git(self, *arguments: str, input_bytes: bytes = b"") -> bytes:
        try:
            result = subprocess.run(
                [*self._command, *arguments],
                input=input_bytes,
                capture_output=True,
                env=build_git_environment(),
                timeout=_TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise SkillwardError(
                f"git timed out after {_TIMEOUT_SECONDS} seconds on `{self._display_url}`",
                hint="clone it yourself, and install from the directory",
            ) from None
        if result.returncode:
            stderr = _URL_USERINFO.sub("", result.stderr.decode(errors="replace"))
            # A redirect or a new host key is reported before the error itself.
            lines = (line for line in stderr.splitlines() if line[:8].lower() != "warning:")
            raise _GitCommandError(
                f"git could not fetch `{self._display_url}`",
                details={"git": next(filter(None, lines), "")},
                hint="check the URL and the ref, and that `git ls-remote` can reach it",
            )
        return result.stdout
