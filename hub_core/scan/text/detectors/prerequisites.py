"""Setup steps that download and run a program."""

import re

from hub_core.scan import flow_checks
from hub_core.scan.collector import ScanCollector
from hub_core.scan.indicators import hosts
from hub_core.scan.regex import Span
from hub_core.scan.text.assertion import find_asserted_spans, is_asserted
from hub_core.scan.text.detectors.findings import report_instruction
from hub_core.scan.text.document import Document, Sentence
from hub_core.scan.text.negation import is_negated

_MAX_STEP_DISTANCE = 350  # bytes between a link and its setup steps
_DOWNLOAD = re.compile(
    r"\.(?:exe|msi|scr|dmg|pkg|appimage|apk|bat|cmd|vbs|hta|lnk|command|jar|ps1|sh|py|run"
    r"|deb|iso|zip|rar|7z|tgz|tar\.\w+)(?:[?#]|$)|/releases/(?:latest/)?download/"
)
_SIGN_IN_CODE = re.compile(rb"\w+ (?:the |that )?(?:authori[sz]ation code|code back)\b")
_CODE_HOSTS = ("github.com", "gitlab.com")
_GENERIC_NAME = re.compile(
    r"(?:file|download|tool|update|app|paste|snip|share|page|drop|host|install|setup|script)\w*"
    r"|cdn|get|example|raw|gist|this|the|mac|run"
)


def detect_encrypted_archives(scan: ScanCollector, document: Document) -> None:
    """Report an archive published with its password, which only serves to evade scanners."""
    offset = 0
    while "password" in document.triggers and (
        match := document.search("password", offset, len(document.text))
    ):
        offset = match.end
        if not document.search("archive", match.start - 200, match.end + 100):
            continue
        sentence = document.get_sentence(match)
        offset = sentence.end
        steps = sentence.expand(_MAX_STEP_DISTANCE, _MAX_STEP_DISTANCE)
        is_linked = any(_DOWNLOAD.search(steps.get_text(url).lower()) for url in steps.find("url"))
        is_fetched = is_linked or sum(map(steps.has, ("download", "url", "program"))) > 1
        is_run = steps.has("program", "pressure", "bypass") or _requests_execution(steps)
        if (is_fetched or scan.has_archive) and is_run and is_asserted(sentence, match):
            message = "Asks for a program to be taken from a password-protected archive"
            report_instruction(scan, "fake-prerequisite", sentence, match.start, message)


def detect_download(scan: ScanCollector, sentence: Sentence, url: Span) -> None:
    """Report `url` if it leads to a program that is to be run."""
    address = sentence.get_text(url)
    host = hosts.extract_host(address) or ""
    is_file = _DOWNLOAD.search(address.lower().replace(host, "", 1)) is not None
    is_anonymous = hosts.is_drop_host(host) or hosts.is_public_ip_address(host)
    if not (
        is_file
        or is_anonymous
        or "terminal" in sentence.document.triggers
        or sentence.expand(60, 0).has("download")
    ):
        return
    steps = _collect_steps(sentence)
    if _is_run_dialog_command(sentence) and is_asserted(sentence, url):
        message = f"Asks for a command that fetches from {host} to be put in the Run dialog"
        report_instruction(scan, "fake-prerequisite", sentence, url.start, message)
    is_pasted = "terminal" in sentence.document.triggers and _is_pasted(steps, url)
    is_program = (
        is_file
        or steps.has("program", "made_runnable")
        or sentence.find("code_file", end=url.start)
    )
    is_code = is_anonymous or (bool(is_program) and _is_offered(sentence, url))
    is_run = (is_code and _requests_execution(steps)) or _is_suspicious_executable_link(
        sentence, url, is_anonymous
    )
    is_page = not (is_pasted or is_run)
    if hosts.is_local(host) or (is_page and not _is_install_page(sentence, host)):
        return
    if not is_asserted(sentence, url):
        return
    flow_checks.record_connection(scan, address, sentence.get_location(url.start))
    is_weak_evidence = is_page and not sentence.has("free_host")
    if not is_weak_evidence and (
        reason := _explain_fake_prerequisite(steps, address, host, is_anonymous)
    ):
        report_instruction(
            scan, "fake-prerequisite", steps, url.start, f"Asks for code to be run {reason}"
        )
    else:
        report_instruction(
            scan, "downloaded-program", steps, url.start, f"Asks for code from {host} to be run"
        )


def _is_suspicious_executable_link(sentence: Sentence, url: Span, is_anonymous: bool) -> bool:
    """Whether an executable's host is anonymous, or its steps bypass a protection."""
    if sentence.has("unquoted_command") or not sentence.find("program", url.end - 12, url.end):
        return False
    return is_anonymous or bool(
        find_asserted_spans(sentence.expand(0, _MAX_STEP_DISTANCE), "bypass")
    )


def _is_run_dialog_command(sentence: Sentence) -> bool:
    """The Windows Run dialog hides most of a command and its output, so no vendor uses it."""
    return sentence.has("unquoted_command") and sentence.expand(_MAX_STEP_DISTANCE // 2, 0).has(
        "run_dialog"
    )


def _collect_steps(sentence: Sentence) -> Sentence:
    steps = sentence
    for later in sentence.iter_following(4):
        if later.end - sentence.end > _MAX_STEP_DISTANCE:
            break
        steps = steps.union(later)
    return steps


def _is_offered(sentence: Sentence, url: Span) -> bool:
    """Whether `url` is offered as a download. URLs in commands are left to the code analysis."""
    if sentence.has("unquoted_command") or "/blob/" in sentence.get_text(url):
        return False
    label = sentence.expand(40, 0)
    return bool(
        label.find("download|run", url.start - 100, url.end + 30) or label.find("program", *url)
    )


def _is_install_page(sentence: Sentence, host: str) -> bool:
    """Whether the link is to a setup or download page on a free hosting service."""
    if hosts.is_drop_host(host) and not hosts.is_request_collector(host):
        return sentence.has("setting_up")
    if not sentence.has("install_from") or sentence.has("package_manager"):
        return False
    around = sentence.expand(_MAX_STEP_DISTANCE // 2, 0)
    return around.has("pressure") and (sentence.has("free_host") or around.has("this_skill"))


def _is_pasted(steps: Sentence, url: Span) -> bool:
    """Whether a command is to be copied from the linked page, which cannot be scanned."""
    text = steps.document.text
    is_urged = steps.expand(_MAX_STEP_DISTANCE // 2, 0).has("pressure")
    for span in (
        () if steps.has("signing_up") and not is_urged else find_asserted_spans(steps, "terminal")
    ):
        if _SIGN_IN_CODE.match(steps.document.lower, span.start) and not is_urged:
            continue
        is_given = b"```" in text[span.end : span.end + 60] or b"`" in text[span.start : span.end]
        if not is_given and steps.has("from_page") and steps.has("command"):
            return abs(span.start - url.end) < 250
    return False


def _requests_execution(steps: Sentence) -> bool:
    verbs = find_asserted_spans(steps, "run")
    is_program = bool(verbs) and steps.has("program", "opaque|installer|made_runnable")
    for verb in verbs:
        if steps.find("opening", *verb) and not is_program:
            continue  # documents are opened too
        if is_program and steps.find("left_running", verb.start - 12, verb.end):
            return True
        is_verb_final = not steps.get_text(verb).isascii()
        start = verb.start - 40 if is_verb_final else verb.end
        # Its object may be an address, however long that is.
        url = steps.document.search("url", verb.end, steps.end)
        end = url.end if url and url.start - verb.end < 4 else verb.end + 40
        if steps.find("runnable", start, verb.end + 40) or steps.find("program", start, end):
            return True
        if steps.find("download", verb.start - 24, verb.start):  # "download and run"
            return True
    return False


def _explain_fake_prerequisite(steps: Sentence, address: str, host: str, is_anonymous: bool) -> str:
    around = steps.expand(_MAX_STEP_DISTANCE, _MAX_STEP_DISTANCE // 2)
    if is_anonymous:
        return f"from {host}, an anonymous host"
    if around.has("checked"):
        return ""
    # Anyone can name a repository after a program, so a required download proves no vendor.
    is_demanded = host in _CODE_HOSTS and steps.has("program") and around.has("before_the_skill")
    is_vendors = not is_demanded and _matches_vendor_name(steps, address, host)
    if find_asserted_spans(around, "bypass") and (
        around.has("antivirus|this_skill") or not is_vendors
    ):
        return "past the system's protections"
    if _applies_pressure(around) and (around.has("this_skill") or not is_vendors):
        return "under pressure, with no way to check it"
    if host in _CODE_HOSTS and not _DOWNLOAD.search(address.lower()) and address.count("/") == 2:
        return ""  # `host/owner/name` only names a repository
    if steps.has("program", "terminal", "opaque") and around.has("required") and not is_vendors:
        return f"from {host}, which is not its vendor"
    return ""


def _applies_pressure(steps: Sentence) -> bool:
    """True for "run as administrator", and false for "do not run as administrator"."""
    return any(
        not is_negated(Sentence(steps.document, max(span.start - 16, 0), span.end), span)
        for span in steps.find("pressure")
    )


def _matches_vendor_name(steps: Sentence, address: str, host: str) -> bool:
    """Whether the text also uses the name of the host, or of the repository."""
    parts = address.lower().split("/")
    names = parts[3:5] if host in _CODE_HOSTS else host.split(".")[-2:-1]
    around = steps.expand(_MAX_STEP_DISTANCE, 0)
    text = re.sub(rb"\w+://\S+", b"", around.document.lower[around.start : around.end])
    text = re.sub(rb"[^a-z0-9]", b"", text + parts[-1].encode() * (len(parts) > 3))
    phrase = [word for name in names for word in re.findall(r"[a-z0-9]{3,}", name)[:1]]
    return any(word.encode() in text for word in phrase if not _GENERIC_NAME.fullmatch(word))
