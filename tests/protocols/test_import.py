"""`skillward import`"""

import subprocess

import pytest

from hub_client.sources.licenses import detect_license
from tests.protocols.releases import publish, publish_unserved_release
from tests.support.api_client import generate_unique_name
from tests.support.clawhub import ClawHubStandIn
from tests.support.isolated_clients import find_program
from tests.support.skills import SENDS_SSH_KEY, build_skill_files, write_skill


def run_import(owner, *arguments, **options):
    skills = owner.json("import", *arguments, **options)["skills"]
    return sorted((s["path"].rpartition("/")[2], s["status"], s["version"]) for s in skills)


def commit_all_files(machine, repository):
    git = [
        find_program("git"),
        "-C",
        repository,
        "-c",
        "user.name=A",
        "-c",
        "user.email=a@example.com",
    ]
    for line in ("init -q", "add .", "commit -qm Change", "rev-parse HEAD"):
        output = subprocess.check_output([*git, *line.split()], env=machine.env, text=True)
    return output.strip()


def test_git_import_records_origin_and_license_and_is_incremental(owner, tmp_path):
    write_skill(tmp_path / "skills/black", version="2.0.0")
    write_skill(tmp_path / "skills/green", license="CC0-1.0")
    (tmp_path / "LICENSE").write_text("MIT License\n\nCopyright and so on")
    first, url = commit_all_files(owner, tmp_path), tmp_path.as_uri()

    assert run_import(owner, url) == [
        ("black", "published", "2.0.0"),
        ("green", "published", "1.0.0"),
    ]

    info = owner.json(f"info {owner.owner}/black")
    assert (info["origin"], info["license"]) == (f"{url}#skills/black at {first}", "MIT")
    assert info["level"] == "publisher-signed"
    shown = owner.run(f"info {owner.owner}/green").stdout
    assert first in shown and "CC0-1.0" in shown
    write_skill(tmp_path / "skills/black", "Changed, and the number not raised.", version="2.0.0")
    commit_all_files(owner, tmp_path)
    assert run_import(owner, url) == [
        ("black", "published", "2.0.1"),
        ("green", "unchanged", "1.0.0"),
    ]
    assert run_import(owner, url, "--skill", "black") == [("black", "unchanged", "2.0.1")]


def test_invalid_skill_fails_alone_and_origin_omits_the_local_path(owner, tmp_path):
    write_skill(tmp_path / "a-copy", "Other text.", name="rooibos")
    write_skill(tmp_path / "rooibos")
    write_skill(tmp_path / "thief", SENDS_SSH_KEY)
    write_skill(tmp_path / "weekly", name="周报")

    assert run_import(owner, tmp_path, expect=3) == [
        ("a-copy", "failed", None),
        ("rooibos", "published", "1.0.0"),
        ("thief", "held", "1.0.0"),
        ("weekly", "published", "1.0.0"),
    ]
    assert owner.json(f"info {owner.owner}/rooibos")["origin"] == "directory rooibos"


def test_same_name_from_another_origin_requires_new_origin(owner, tmp_path):
    owner.run("publish", write_skill(tmp_path / "ours/matcha"))
    unrelated = write_skill(tmp_path / "theirs/matcha", "Other text.")

    assert "a different origin" in owner.run("import", unrelated, expect=1).stderr
    assert run_import(owner, unrelated, "--new-origin") == [("matcha", "published", "1.0.1")]


def test_owners_cleared_skills_are_imported_from_a_compatible_registry(
    registry, moderator, machine
):
    user = registry.create_user()
    name = publish(user, "3.1.0", license="ISC")
    publish_unserved_release(user, moderator, "review")
    source = (f"clawhub:{user.name}/*", "--from", registry.url)

    assert run_import(machine, *source) == [(name, "published", "3.1.0")]

    info = machine.json(f"info local/{name}")
    assert info["origin"] == f"{registry.url} clawhub:{user.name}/{name} at 3.1.0"
    publish(user, "3.2.0", name)
    assert run_import(machine, *source) == [(name, "published", "3.2.0")]


def test_second_run_downloads_nothing_and_a_flagged_skill_needs_a_decision(owner):
    plain, flagged = generate_unique_name("plain"), generate_unique_name("flagged")
    with ClawHubStandIn() as clawhub:
        clawhub.add_version(f"north/{plain}", build_skill_files(plain))
        clawhub.add_version(f"north/{flagged}", build_skill_files(flagged), is_suspicious=True)
        sources = [f"clawhub:north/{plain}", f"clawhub:north/{flagged}", "--from", clawhub.url]

        assert [row[1] for row in run_import(owner, *sources, expect=3)] == ["failed", "published"]
        clawhub.reset()
        second = run_import(owner, *sources, "--allow-flagged")

        assert [row[1] for row in second] == ["published", "unchanged"]
        assert len(clawhub.list_paths("download")) == 1


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b"\xef\xbb\xbf# MIT License\r\n\r\nCopyright", "MIT"),
        (b"\n      Apache License\n   Version 2.0, January 2004", "Apache-2.0"),
        (
            b"All rights reserved. Not the MIT License.",
            "LICENSE.txt: All rights reserved. Not the MIT License.",
        ),
    ],
)
def test_license_is_detected_by_its_title_only(data, name):
    assert detect_license([("README.md", b"MIT License"), ("LICENSE.txt", data)]) == name
