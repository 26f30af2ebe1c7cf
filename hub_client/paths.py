"""The directories of the client's own state."""

import os
from pathlib import Path


def get_data_directory() -> Path:
    """Return the directory for settings, keys, pins, the store and caches. It may not exist yet."""
    if configured_path := os.environ.get("SKILLWARD_HOME"):
        return Path(configured_path).expanduser().absolute()
    from platformdirs import user_data_path

    return user_data_path("skillward", appauthor=False)


def get_embedded_directory() -> Path:
    return get_data_directory() / "registry"


def get_scan_cache_directory() -> Path:
    return get_data_directory() / "cache" / "scans"


def get_review_cache_path() -> Path:
    return get_data_directory() / "reviews.json"
