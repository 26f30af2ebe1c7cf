"""The kind of source that a command-line argument names. This module imports no source."""

import os
import re
from pathlib import Path
from typing import Literal

from hub_client.project.config import Requirement
from hub_client.project.scope import InstallScope
from hub_core.skill.paths import SKILL_FILE

# `add` prefers the meanings of `npx skills add`: GitHub's `owner/repo`, `@skill` and `#ref`.
# `install` prefers those of skillward.toml: a registry's `owner/name`, `@ref` and `#directory`.
Syntax = Literal["add", "install"]

SCHEMELESS_URL = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?#].*)?", re.IGNORECASE)


def parse_source(scope: InstallScope, text: str, syntax: Syntax = "install") -> Requirement:
    """Return a registry's skill, a path, or a remote source for `list_remote_skills`.

    With `install`, `a/b` is a registry's skill unless that directory contains a skill. With `add`,
    it is a GitHub repository. `@a/b` is always a registry's skill.
    """
    requirement, path = Requirement(text), Path(text)
    if requirement.kind != "registry":
        is_path = requirement.kind == "path"
    elif syntax == "add" and "/" in text and not text.startswith(("@", ".")):
        return Requirement(f"https://{text}" if SCHEMELESS_URL.fullmatch(text) else f"git+{text}")
    else:
        # Unlike `Path.exists`, this is false for a name that is too long.
        exists = os.path.exists(path / SKILL_FILE if text.count("/") == 1 else path)
        is_zip = text.endswith(".zip")
        if not exists and SCHEMELESS_URL.fullmatch(text) and not (is_zip and "/" not in text):
            return Requirement(f"https://{text}")
        is_path = exists or is_zip or text.count("/") > 1
    return Requirement(scope.to_config_path(path.expanduser())) if is_path else requirement
