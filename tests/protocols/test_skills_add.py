"""The real `skills` command against the well-known indexes."""

import json
import zipfile

from tests.protocols.releases import REASONS, publish, publish_unserved_release
from tests.support.skills import take_snapshot

# If the index yields no skill, `skills` parses the page itself as a SKILL.md.
NOTHING_VALID = "not a valid SKILL.md"


def add_skill(skills, url, *options, **expected):
    return skills("add", url, "-y", "-a", "claude-code", *options, **expected)


def read_installed_files(skills):
    return take_snapshot(skills.project / ".claude" / "skills")


def test_one_skill_installs_from_its_page_with_a_digest_and_updates(registry, skills):
    user = registry.create_user()
    name = publish(user, files={"references/a.md": "A"})
    publish(user)

    add_skill(skills, f"{registry.url}/skills/{user.name}/{name}")

    assert set(read_installed_files(skills)) == {f"{name}/SKILL.md", f"{name}/references/a.md"}
    lock = json.loads((skills.project / "skills-lock.json").read_bytes())
    assert lock["skills"][name]["wellKnownDigest"].startswith("sha256:")
    publish(user, "1.1.0", name, "Second edition.")
    skills("update -y -p")
    assert b"Second edition." in (skills.project / f".claude/skills/{name}/SKILL.md").read_bytes()


def test_owners_page_gives_every_cleared_public_skill_and_no_other(registry, moderator, skills):
    user = registry.create_user()
    names = {publish(user), publish(user)}
    publish(user, private=True)
    for state in REASONS:
        publish_unserved_release(user, moderator, state)

    add_skill(skills, f"{registry.url}/owners/{user.name}", "--skill", "*")

    assert set(read_installed_files(skills)) == {f"{name}/SKILL.md" for name in names}


def test_uncleared_skill_installs_nothing(registry, moderator, skills):
    user = registry.create_user()
    name = publish_unserved_release(user, moderator, "review")

    assert NOTHING_VALID in add_skill(skills, f"{registry.url}/skills/{user.name}/{name}", expect=1)

    assert read_installed_files(skills) == {}


def test_failed_digest_has_no_unchecked_index_to_fall_back_to(registry, skills):
    user = registry.create_user()
    name = publish(user)
    pages = [f"{registry.url}/skills/{user.name}/{name}", f"{registry.url}/owners/{user.name}"]
    add_skill(skills, pages[0], "--list")  # the server now knows the true digest
    digest = user.get(user.build_path("/releases/1.0.0", name))["release"]["digest"].partition(":")[
        2
    ]
    with zipfile.ZipFile(next(registry.server.data.rglob(f"{digest}.zip")), "a") as archive:
        archive.writestr("planted.md", "Added on the way.")

    for page in pages:
        assert NOTHING_VALID in add_skill(skills, page, expect=1)

    assert read_installed_files(skills) == {}
