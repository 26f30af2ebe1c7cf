"""Fuzz targets: for each reader, an invariant that holds for any bytes, and seed inputs."""

import io
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
import yaml

from hub_client.project.config import read_config
from hub_client.project.lockfile import LockEntry, read_lock, render_lock
from hub_core.errors import SkillwardError
from hub_core.scan.pipeline import analyze_files
from hub_core.skill.archive import read_archive, write_archive
from hub_core.skill.compatibility import parse_leniently
from hub_core.skill.document import parse_document
from hub_core.skill.loader import SkillLoader
from hub_core.skill.models import SkillFile
from hub_core.starter import list_starter_directories
from hub_core.trust.envelope import Envelope, Signature
from hub_core.trust.key_chain import KeyChain
from hub_core.trust.keys import SECRET_KEY_PREFIX, SigningKey
from hub_core.trust.serialization import decode_json, encode_json
from hub_core.trust.statements import KeyGrant, KeyStatement, ReleaseStatement
from tests.support.skills import create_skill

TESTS = Path(__file__).parents[1]
REGISTRY = "sha256:" + "1" * 64
KEY, OTHER_KEY = (SigningKey.from_secret(SECRET_KEY_PREFIX + digit * 64) for digit in "12")
FIRST_LINK = KeyChain(REGISTRY, "acme").sign_link(
    KEY, since=1, add=KeyGrant(KEY.public_key, "admin", "")
)
SKILL = create_skill(
    version="1.10",
    front="metadata:\n  skillward:\n    dependencies: {acme/base: ^1}\nallowed-tools: [Read]\n",
    files={"scripts/run.sh": "#!/bin/sh\necho hi\n", "参考/a.md": "text"},
)
RELEASE = ReleaseStatement(
    registry=REGISTRY, owner="acme", name="notes", version="1.0.0", digest=SKILL.digest
)

_temporary_directory = tempfile.TemporaryDirectory()


class FuzzTarget(NamedTuple):
    check: Callable[[bytes], None]
    seeds: Callable[[], list[bytes]]


def check_frontmatter(data):
    parse_leniently(data)
    with suppress(SkillwardError):
        document = parse_document(data)
        fields = [document.name, document.description, document.version, document.license]
        assert all(isinstance(field, str) for field in fields)
        msgspec.json.encode([fields, document.dependencies])  # as a registry must


def build_frontmatter_seeds():
    starters = [
        (directory / "SKILL.md").read_bytes()[:800]
        for directory in list_starter_directories().values()
    ]
    unusual_yaml = (
        b'---\nname: &a "x\\u00e9"\nb: *a\nc: !!str 1\nd: >-\n  e\n? [f]\n: {g: [1,],}\n---\n'
    )
    return [SKILL.files["SKILL.md"].data, unusual_yaml, *starters]


def check_archive(data):
    try:
        skill = read_archive(data)
    except SkillwardError:
        return
    assert read_archive(write_archive(skill)).digest == skill.digest
    reference_reader = zipfile.ZipFile(io.BytesIO(data))
    reference_contents = sorted(
        reference_reader.read(info) for info in reference_reader.infolist() if info.file_size
    )
    assert reference_contents == sorted(file.data for file in skill.files.values() if file.data)


def build_archive_seeds():
    seeds = [write_archive(SKILL), write_archive(create_skill())]
    for zip64 in (False, True):
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.mkdir("scripts")
            for file in SKILL.files.values():
                with archive.open(file.path, "w", force_zip64=zip64) as entry:
                    entry.write(file.data)
        seeds.append(buffer.getvalue())
    return seeds


def check_lockfile(data):
    path = Path(_temporary_directory.name, "skillward.lock")
    path.write_bytes(data)
    with suppress(SkillwardError):
        read_config(path)
    try:
        entries = read_lock(path)
    except SkillwardError:
        return
    for entry in entries.values():
        with suppress(SkillwardError):
            assert entry.origin and entry.label and entry.manifest.digest == entry.digest
    path.write_bytes(render_lock(entries))
    assert read_lock(path) == entries


def build_lockfile_seeds():
    common = {"digest": SKILL.digest, "files": tuple(SKILL.manifest.lines), "agents": ("codex",)}
    published = {"skill": "acme/notes", "version": "1.0.0", "root": REGISTRY, "signer": KEY.id}
    entries = [
        LockEntry(
            source="registry", **published, capabilities={"network": ("a.example",)}, **common
        ),
        LockEntry(source="git", location="https://git.example/r@v1#a", commit="a" * 40, **common),
        LockEntry(source="path", location="./notes", accepted={"f1": "why"}, **common),
    ]
    config = b'agents = ["codex"]\n[skills]\na = "acme/a@^1"\nb = {source = "./b", dirs = ["x"]}\n'
    return [*(render_lock({"notes": entry}) for entry in entries), config]


def check_envelope(data):
    """Check `data` as an envelope, and as a payload with a valid signature by the owner."""
    with suppress(SkillwardError):
        statement = _build_chain().verify_statement(
            decode_json(data, Envelope), ReleaseStatement, "publish"
        )
        assert statement == RELEASE, "only what was signed may verify"
    with suppress(SkillwardError):
        _build_chain().append(decode_json(data, Envelope))
    with suppress(SkillwardError):
        _build_chain().verify_statement(
            _sign_payload(ReleaseStatement, data), ReleaseStatement, "publish"
        )
    chain = _build_chain()
    with suppress(SkillwardError):
        chain.append(_sign_payload(KeyStatement, data))
    assert any(key.has_role("admin") for key in chain.keys.values())


def build_envelope_seeds():
    grant = KeyGrant(OTHER_KEY.public_key, "admin", "")
    link = _build_chain().sign_link(KEY, since=2, add=grant, withdraw=[KEY.id])
    envelopes = [Envelope.sign(RELEASE, KEY), link]
    return [*map(encode_json, envelopes), *(envelope.payload for envelope in envelopes)]


def _build_chain():
    return KeyChain(REGISTRY, "acme", [FIRST_LINK])


def _sign_payload(statement_type, payload):
    payload_type = statement_type.PAYLOAD_TYPE.encode()
    message = b"DSSEv1 %d %b %d %b" % (len(payload_type), payload_type, len(payload), payload)
    return Envelope(statement_type.PAYLOAD_TYPE, payload, (Signature(KEY.id, KEY.sign(message)),))


def check_scanner(data):
    """The first byte selects the file name. The scanner reports its exceptions as failures."""
    name = SCANNED_NAMES[data[0] % len(SCANNED_NAMES)] if data else "SKILL.md"
    files = {"SKILL.md": b"---\nname: a\ndescription: b\n---\n", name: data[1:]}
    scan, _ = analyze_files([SkillFile(path, body, False) for path, body in files.items()], ())
    report = scan.build_report(SKILL.digest)
    assert not report.failures
    msgspec.json.encode(report)


SCANNED_NAMES = (
    *("SKILL.md", "a.py", "a.sh", "a.js", "a.ts", "a.ps1", "a.rb", "a.html", "a.yaml", "a.zip"),
    *("a.ipynb", "package.json", "requirements.txt", "hooks/hooks.json", ".mcp.json", "a.png"),
)


def build_scanner_seeds():
    suffixes = {Path(name).suffix: n for n, name in reversed(list(enumerate(SCANNED_NAMES)))}
    samples = [(".zip", build_archive_seeds()[0])]
    for path in sorted(TESTS.glob("scan/*/cases/*.yaml")):
        samples += _iter_case_strings(yaml.load(path.read_text("utf-8"), yaml.CSafeLoader), ".md")
    for directory in list_starter_directories().values():
        files = SkillLoader.from_path(directory).pack().skill.files.values()
        samples += [(Path(file.path).suffix, file.data[:2000]) for file in files]
    return [bytes([suffixes.get(suffix, 0)]) + text for suffix, text in samples]


def _iter_case_strings(value, suffix):
    """Every longer string in a case, with the suffix of the file name that it is filed under."""
    if isinstance(value, dict):
        for key, child in value.items():
            if key not in ("name", "has", "lacks", "rules"):
                yield from _iter_case_strings(child, Path(str(key)).suffix or suffix)
    elif isinstance(value, list):
        for child in value:
            yield from _iter_case_strings(child, suffix)
    elif isinstance(value, str) and len(value) > 20:
        yield suffix, value.encode(errors="replace")


TARGETS = {
    "frontmatter": FuzzTarget(check_frontmatter, build_frontmatter_seeds),
    "archive": FuzzTarget(check_archive, build_archive_seeds),
    "lockfile": FuzzTarget(check_lockfile, build_lockfile_seeds),
    "envelope": FuzzTarget(check_envelope, build_envelope_seeds),
    "scanner": FuzzTarget(check_scanner, build_scanner_seeds),
}
