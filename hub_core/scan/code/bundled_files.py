"""Resolves paths in code to the files bundled with the skill."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from hub_core.scan.collector import ScanCollector
from hub_core.scan.indicators import hosts

_MAX_URLS = 100
CONFIG_SUFFIXES = (".json", ".yaml", ".yml", ".toml", ".ini", ".txt", ".opml")
_URL = re.compile(rb"https?://[\w./?=&%:~#-]+")


class BundledFileResolver:
    def __init__(self, scan: ScanCollector) -> None:
        self._files = scan.files
        self._extracted_paths: set[str] = set()

    def resolve_path(self, path: str, referrer: str) -> str | None:
        """Return the bundled file that `path` refers to, for any install directory."""
        path = path[-512:].replace("\\", "/")
        if (name := path.rpartition("/")[2]) not in self._file_names:
            return None
        directory, parts = posixpath.dirname(referrer), path.split("/")
        relative_path = posixpath.normpath(posixpath.join(directory, *parts))
        suffixes = ("/".join(parts[start:]) for start in range(len(parts)))
        candidates = (relative_path, *suffixes, posixpath.join(directory, name))
        return next((candidate for candidate in candidates if candidate in self._files), None)

    def has_file_name(self, name: str) -> bool:
        """`name` can be a bare extension, to which the code prepends a computed stem."""
        return name in self._file_names or name in self._config_suffixes

    def contains_urls(self, path: str) -> bool:
        return path.endswith(CONFIG_SUFFIXES) and b"://" in self._files[path].data

    def extract_new_urls(self, paths: Iterable[str]) -> list[str]:
        """Return the URLs in `paths`, excluding web pages and files already processed."""
        new_paths = (self._files.keys() & paths) - self._extracted_paths
        self._extracted_paths |= new_paths
        urls = (
            url.decode()
            for path in sorted(new_paths)
            for url in _URL.findall(self._files[path].data)
        )
        return [url for url in islice(urls, _MAX_URLS) if not hosts.is_web_page(url)]

    @cached_property
    def _config_suffixes(self) -> set[str]:
        return {
            posixpath.splitext(path)[1] for path in self._files if path.endswith(CONFIG_SUFFIXES)
        }

    @cached_property
    def _file_names(self) -> set[str]:
        return {path.rpartition("/")[2] for path in self._files}
