"""Removing credentials from audit reports, which users share and upload."""

import re

from msgspec.structs import replace

from hub_core.scan.report import Finding
from hub_core.skill.models import SkillFile
from hub_core.skill.secret_detection import find_embedded_secrets


def redact_finding(finding: Finding) -> Finding:
    is_env_file = re.search(r"(^|/)\.env[^/]*$|\.env$", finding.file)
    evidence = "[redacted]" if is_env_file else redact_secrets(finding.evidence)
    return replace(finding, evidence=evidence, message=redact_secrets(finding.message))


def redact_secrets(text: str) -> str:
    secret = next(find_embedded_secrets([SkillFile("", text.encode(errors="replace"))]), None)
    return f"[redacted: contains a secret ({secret.kind})]" if secret else redact_userinfo(text)


def redact_userinfo(text: str) -> str:
    return re.sub(r"(?<=://)[^/@\s]+@", "***@", text)
