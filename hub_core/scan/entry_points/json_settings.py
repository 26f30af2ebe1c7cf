"""Reads the JSON files that configure hooks, servers and tasks."""

import json

from hub_core.scan.collector import CodeFragment, ScanCollector
from hub_core.scan.entry_points import autoruns
from hub_core.text_files import decode_source


def load_json(scan: ScanCollector, path: str) -> object:
    try:
        return json.loads(decode_source(scan.files[path].data))
    except (ValueError, RecursionError):
        reason = "settings that can run code, and are not valid JSON"
        scan.mark_file_unscanned(path, reason, runnable=True)
        return None


def find_line_number(scan: ScanCollector, path: str, text: str) -> int:
    data = scan.files[path].data
    return data.count(b"\n", 0, max(data.find(text.encode(errors="replace")), 0)) + 1


def scan_inactive_settings(scan: ScanCollector, path: str | None) -> None:
    """Without a manifest these settings are inactive, but a README can say to copy them."""
    try:
        settings = json.loads(decode_source(scan.files[path].data)) if path else None
    except (ValueError, RecursionError):
        return
    for key, action in autoruns.iter_actions(settings):
        if path and key in autoruns.COMMAND_LANGUAGES:
            line = find_line_number(scan, path, action[:20])
            scan.submit_code(
                CodeFragment(autoruns.COMMAND_LANGUAGES[key], action, path, line, "inline")
            )
