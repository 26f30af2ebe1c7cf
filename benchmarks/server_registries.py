"""Build registries of 1,000 and 100,000 skills for the server's other benchmarks, and keep them.

    python -m benchmarks.server_registries CATALOG REGISTRIES [--backend postgres] [--sizes N ...]

Real SKILL.md files are published the usual way. The rest are copies of them, added in bulk under
invented names, each with invented words of its own: so every real word grows more common, and the
vocabulary grows too. Each copy is a signed release with an archive, and installs like any other.
To keep the build short, S3 gets only the archives of the first 1,000 skills and of two owners.
"""

import argparse
import hashlib
import itertools
import json
import os
import random
import secrets
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec
from sqlalchemy import JSON, func, insert, select, update

from benchmarks.search_quality import read_listings
from hub_core.scan.engine import compute_ruleset_version, scan_skills
from hub_core.skill.archive import write_archive
from hub_core.skill.models import Skill, SkillFile
from hub_core.skill.names import SkillId, normalize_name, slugify
from hub_core.trust.envelope import Envelope
from hub_core.trust.keys import SigningKey
from hub_core.trust.records import PUBLIC_SCOPE, ReleaseRecord, SkillRecord, get_skill_target
from hub_core.trust.serialization import encode_json
from hub_core.trust.statements import KeyGrant, ReleaseStatement
from hub_server.accounts.authorization import OPERATOR
from hub_server.accounts.key_chains import append_link, load_chain
from hub_server.accounts.owners import ensure_owner
from hub_server.bootstrap import open_registry, open_seeded_registry
from hub_server.catalog.publish import add_release
from hub_server.catalog.validation import Submission, validate_submission
from hub_server.index.writer import write_targets
from hub_server.search.terms import build_facet_term, pack_impacts
from hub_server.settings import ServerSettings
from hub_server.storage.tables.catalog import ReleaseRow, SkillRow
from hub_server.storage.tables.index import IndexFileRow, RegistryRow
from hub_server.storage.tables.search import capability_uses, listings
from tests.support import backends
from tests.support.nginx import run_nginx
from tests.support.server import Server, find_free_port

SIZES = SMALL, LARGE = 1_000, 100_000
OWNERS = [f"maker{number}" for number in range(200)]
VERSION = "1.0.0"
STORED_OWNERS = ("maker0", "maker1")  # they have 7% and 3% of the skills
_HIGH_RATE_LIMIT = {"SKILLWARD_RATE_LIMIT": "100000"}  # requests are counted, but none is refused
_URLS_FILE = "backend.json"
_PROXY = """
listen 127.0.0.1:%d; client_max_body_size 76m; keepalive_requests 1000000;
location / {
    proxy_pass http://registry; proxy_http_version 1.1; proxy_set_header Connection "";
    proxy_read_timeout 600s;
}
"""
_TABLES = skills, releases = SkillRow.__table__, ReleaseRow.__table__
_AT_ONCE = 10_000


def create_settings(data: Path, backend: str) -> ServerSettings:
    """PostgreSQL and S3 are those of `.ci/services`, and their URLs are saved in `data`."""
    data.mkdir(parents=True)
    if backend == "postgres":
        name = f"benchmark_{data.name}_{secrets.token_hex(4)}"
        backends.run_sql(f"CREATE DATABASE {name}")
        urls = {
            "database": f"{backends.get_service_address('POSTGRES')}/{name}",
            "store": f"s3://skillward/{name}?endpoint={backends.get_service_address('S3')}",
        }
        (data / _URLS_FILE).write_text(json.dumps(urls))
    return load_settings(data)


def load_settings(data: Path) -> ServerSettings:
    os.environ.update(backends.S3_ENV)
    urls_file = data / _URLS_FILE
    urls = json.loads(urls_file.read_text()) if urls_file.exists() else {}
    return ServerSettings(data.resolve(), **urls)


@contextmanager
def start_registry(data: Path):
    """Serve a kept registry. On PostgreSQL, nginx alternates between two server processes."""
    settings = load_settings(data)
    context = open_registry(settings)
    with context.write() as tx:  # or a change to the scanner would start a rescan of everything
        tx.execute(
            update(releases)
            .where(releases.c.ruleset != compute_ruleset_version())
            .values(ruleset=compute_ruleset_version())
        )
    context.engine.dispose()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        port = find_free_port()
        options = ("--public-url", f"http://127.0.0.1:{port}") if settings.database else ()
        servers = [
            Server(Path(scratch, str(index)), *options, env=_HIGH_RATE_LIMIT, settings=settings)
            for index in range(2 if settings.database else 1)
        ]
        for server in servers:
            stack.enter_context(server)
        if settings.database:
            addresses = "".join(f"server 127.0.0.1:{server.port};" for server in servers)
            upstream = f"upstream registry {{ {addresses} keepalive 32; }}"
            stack.enter_context(run_nginx(Path(scratch), port, _PROXY % port, upstream))
            servers[0].url = options[1]
        yield servers[0]


def generate_word(generator):
    syllables = range(generator.randint(3, 5))
    return "".join(
        generator.choice("bcdfgklmnprstvwz") + generator.choice("aeiou") for _ in syllables
    )


def rename_skill(model: Skill, name: str) -> Skill:
    description = msgspec.json.encode(model.document.description).decode()
    text = f"---\nname: {name}\ndescription: {description}\n---\n{model.document.body}"
    return Skill([SkillFile("SKILL.md", text.encode())])


def read_models(catalog):
    """The SKILL.md files that pass the scan, by name, each with its report."""
    listed = {
        normalize_name(slugify(listing.name)): (listing, content.skill)
        for listing, content in read_listings(catalog)
    }
    named = [rename_skill(skill, slugify(listing.name)) for listing, skill in listed.values()]
    scanned = zip(named, scan_skills(named), strict=True)
    return [(skill, report) for skill, report in scanned if report.verdict == "pass"][: SMALL - 100]


class RegistryPopulator:
    def __init__(self, context):
        self.context, self.generator, self.key = context, random.Random(1), SigningKey.generate()
        self.models = []

    def enroll(self):
        with self.context.write() as tx:
            for owner in OWNERS:
                ensure_owner(tx, owner)
                chain, grant = load_chain(tx, owner), KeyGrant(self.key.public_key, "admin", "")
                append_link(tx, chain, chain.sign_link(self.key, since=1, add=grant))

    def build_submission(self, name, files):
        # A few owners have thousands of skills.
        ref = SkillId(OWNERS[int(len(OWNERS) * self.generator.random() ** 2)], name)
        signed = ReleaseStatement(
            registry=self.context.id, **ref._asdict(), version=VERSION, digest=files.digest
        )
        return Submission(ref, VERSION, files, Envelope.sign(signed, self.key))

    def publish(self, models):
        with self.context.write() as tx:
            for files, report in models:
                submission, archive = (
                    self.build_submission(files.document.name, files),
                    write_archive(files),
                )
                self.context.blobs.put(files.digest, archive)
                existing = validate_submission(tx, OPERATOR, submission)
                release = add_release(tx, OPERATOR, submission, existing, report, archive)
                tx.flush()
                rows = (
                    _select_rows(tx, skills, id=release.skill_id)[0],
                    _select_rows(tx, releases, id=release.id)[0],
                    _select_rows(tx, listings, **submission.ref._asdict())[0],
                    _select_rows(tx, capability_uses, release_id=release.id),
                )
                self.models.append((files, *rows))

    def fill(self, size):
        with self.context.read() as tx:
            first = tx.scalar(select(func.count()).select_from(skills)) + 1
        models = itertools.cycle(self.models)
        for start in range(first, size + 1, _AT_ONCE):
            numbers = range(start, min(start + _AT_ONCE, size + 1))
            *columns, targets = zip(*(self.copy(n, *next(models)) for n in numbers), strict=True)
            with self.context.write() as tx:
                for table, rows in zip((*_TABLES, listings, capability_uses), columns, strict=True):
                    _insert_rows(tx, table, list(itertools.chain(*rows)))
                write_targets(tx, PUBLIC_SCOPE, dict(targets))
                tx.execute(update(RegistryRow).values(next_serial=numbers.stop))
        with self.context.write() as tx:
            tx.execute(IndexFileRow.__table__.delete().where(IndexFileRow.superseded > 0))

    def copy(self, number, model, skill, release, listing, uses):
        """The rows and the index's target for one more skill, with its archive stored."""
        word, *rare = (generate_word(self.generator) for _ in range(6))
        name = f"{word}-{number}"
        ref, _, files, envelope, _ = self.build_submission(name, rename_skill(model, name))
        archive = write_archive(files)
        if number <= SMALL or ref.owner in STORED_OWNERS or not self.context.settings.store:
            self.context.blobs.put(files.digest, archive)
        named = {"id": number, **ref._asdict(), "downloads": int(self.generator.paretovariate(1))}
        stated = {"digest": files.digest, "archive_size": len(archive), "serial": number}
        skill = skill | named | {"twin_key": normalize_name(name), "latest_id": number}
        release = release | stated | {"id": number, "skill_id": number}
        release |= {
            "archive_sha256": hashlib.sha256(archive).hexdigest(),
            "content_digest": files.manifest.content_digest,
            "envelope": encode_json(envelope),
            "manifest": "\n".join(files.manifest.lines),
            "report": release["report"].replace(model.digest.encode(), files.digest.encode()),
        }
        words = {word: 40, build_facet_term("word", word): 1} | dict.fromkeys(rare, 5)
        owners = (
            pack_impacts({build_facet_term("owner", owner): 1})
            for owner in (listing["owner"], ref.owner)
        )
        listing = listing | named | dict.fromkeys(("change", "revision"), number + LARGE)
        listing |= {
            "card": encode_json(msgspec.json.decode(listing["card"]) | ref._asdict()),
            "spellings": f"{listing['spellings']} {word}",
            "text_terms": listing["text_terms"] + pack_impacts(words),
            "fact_terms": listing["fact_terms"].replace(*owners),
        }
        entry = ReleaseRecord(
            version=VERSION, published=release["published"], envelope=envelope, **stated
        )
        record = SkillRecord(**ref._asdict(), tier=skill["tier"], releases=(entry,))
        uses = [use | {"release_id": number} for use in uses]
        return [skill], [release], [listing], uses, (get_skill_target(ref), encode_json(record))


def _select_rows(tx, table, **where):
    return [dict(row) for row in tx.execute(select(table).filter_by(**where)).mappings()]


def _insert_rows(tx, table, rows):
    """PostgreSQL's COPY is many times faster than INSERT."""
    if tx.connection().dialect.name == "sqlite":
        tx.execute(insert(table), rows)
        return
    is_json = [isinstance(column.type, JSON) for column in table.c]
    statement = f"COPY {table.name} ({', '.join(table.c.keys())}) FROM STDIN"
    with tx.connection().connection.cursor() as cursor, cursor.copy(statement) as copy:
        for row in rows:
            values = zip(map(row.get, table.c.keys()), is_json, strict=True)
            copy.write_row([json.dumps(value) if encode else value for value, encode in values])
    if "id" in table.c:
        sequence = func.pg_get_serial_sequence(table.name, "id")
        tx.execute(select(func.setval(sequence, func.max(table.c.id))))


def update_statistics(context):
    """Do after a bulk load what PostgreSQL's autovacuum does within minutes."""
    if context.engine.dialect.name == "postgresql":
        with context.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as database:
            database.exec_driver_sql("VACUUM ANALYZE")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalog", type=Path)
    parser.add_argument("registries", type=Path, help="gets one new directory for each size")
    parser.add_argument("--backend", choices=backends.BACKENDS, default="sqlite")
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    options = parser.parse_args()
    models = read_models(options.catalog)
    for size in options.sizes:
        settings = create_settings(options.registries / str(size), options.backend)
        populator = RegistryPopulator(open_seeded_registry(settings))
        populator.enroll()
        populator.publish(models)
        populator.fill(size)
        update_statistics(populator.context)
        populator.context.engine.dispose()


if __name__ == "__main__":
    main()
