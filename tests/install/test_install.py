import os
import shutil
import subprocess

import pytest

from hub_core.skill.archive import write_archive
from tests.support.clawhub import ClawHubStandIn
from tests.support.cli_client import ApiPublisher
from tests.support.skills import build_skill_files, create_skill, take_snapshot, write_skill


def test_install_shows_the_signer_and_locks_what_was_verified(user, publisher):
    result = user.run("install", publisher.publish())

    entry = user.lock["notes"]
    assert f"publisher-signed: key {publisher.client.key.id}" in result.stderr
    assert (entry["digest"], entry["signer"]) == (publisher.last.digest, publisher.client.key.id)
    assert take_snapshot(user.skills / "notes") == {
        "SKILL.md": publisher.last.files["SKILL.md"].data
    }
    assert str(user.root) not in user.lock_file.read_text() + user.config_file.read_text()


def test_clean_install_has_no_drift(user, publisher):
    user.run("install", publisher.publish())
    before = user.files

    for command in ("verify", "update", "install", "verify"):
        user.run(command)

    assert user.files == before


def test_install_and_update_preserve_bytes_and_executable_bits(user, publisher):
    files = {"scripts/go.sh": "#!/bin/sh\necho go\n", "assets/all.dat": bytes(range(256))}
    user.run("install --yes", publisher.publish(files=files))
    publisher.publish(version="1.1.0", files=files)

    user.run("update")

    directory = user.skills / "notes"
    assert (directory / "assets/all.dat").read_bytes() == bytes(range(256))
    assert os.access(directory / "scripts/go.sh", os.X_OK)
    assert os.name == "nt" or not os.access(directory / "SKILL.md", os.X_OK)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_permissive_modes_are_dropped_and_reserved_file_names_have_no_effect(standalone_user):
    lookalikes = {"skillward.lock": "format = 9", "memory.json": "{}", "go.sh": "#!/bin/sh\n"}
    source = standalone_user.project / standalone_user.write(files=lookalikes)
    (source / "go.sh").chmod(0o4777), (source / "SKILL.md").chmod(0o666)

    standalone_user.run("install", source)
    standalone_user.run("verify")

    modes = [
        (standalone_user.skills / "notes" / name).stat().st_mode for name in ("go.sh", "SKILL.md")
    ]
    assert [mode & 0o7122 for mode in modes] == [0o100, 0]


def test_same_name_from_two_owners_is_refused_and_an_alias_keeps_both(user, publisher, registry):
    south = ApiPublisher(registry.create_user())
    user.run("install", publisher.publish("review"))
    before = user.files

    refused = user.run("install", south.publish("review"), expect=1)

    assert publisher.owner in refused.stderr and south.owner in refused.stderr
    assert user.files == before
    user.run(f"install {south.owner}/review --as south-review")
    south.publish("review", "1.1.0")
    user.run("update")
    user.run("verify")
    assert user.versions == {"review": "1.0.0", "south-review": "1.1.0"}


def test_alias_warns_where_an_agent_sees_one_name_and_hermes_refuses(standalone_user, tmp_path):
    first = write_skill(tmp_path / "a" / "review", "One.")
    second = write_skill(tmp_path / "b" / "review", "Two.")
    standalone_user.run("install -g --agent codex --agent hermes", first)

    refused = standalone_user.run("install -g --agent hermes --as second", second, expect=1)
    warned = standalone_user.run("install -g --agent codex --as second", second)

    assert "load neither" in refused.stderr and "lists both" in warned.stderr
    assert os.listdir(standalone_user.home / ".hermes/skills") == ["review"]


def test_unmanaged_files_are_unchanged_even_with_discard_edits(standalone_user):
    mine = write_skill(standalone_user.skills / "notes", "My own.")
    write_skill(standalone_user.project / ".agents/skills/old-folder", "Mine too.", name="notes")
    source = standalone_user.write("notes")
    before = standalone_user.files

    directory = standalone_user.run("install --discard-edits", source, expect=1)
    name = standalone_user.run("install --agent codex", source, expect=1)
    standalone_user.run("install", mine, expect=1)

    assert "did not install it" in directory.stderr and "old-folder" in name.stderr
    assert standalone_user.files == before


def test_targets_are_recorded_for_each_agent(user, publisher):
    shared = user.project / ".agents/skills/notes"
    user.run("install --agent claude-code --agent codex", publisher.publish())
    assert user.enabled == ["notes"] and shared.is_dir()
    publisher.publish(version="1.1.0")

    user.run("remove notes --agent claude-code")
    user.run("update")
    user.run("install")

    assert user.enabled == [] and "1.1.0" in (shared / "SKILL.md").read_text()
    assert user.lock["notes"]["agents"] == ["codex"]
    user.run("remove notes --agent codex")
    assert user.lock == {} and not shared.exists()


def test_changed_agent_directory_warns_about_the_old_one(standalone_user):
    standalone_user.run("install -g --agent hermes", standalone_user.write())
    standalone_user.env["HERMES_HOME"] = str(standalone_user.home / "work")

    moved = standalone_user.run("install -g")

    assert "no longer in ~/.hermes/skills" in moved.stderr
    assert (standalone_user.home / "work/skills/notes").is_dir()


def test_skill_is_found_by_its_name_its_reference_or_its_release(user, publisher):
    user.run("install", ref := publisher.publish())

    user.run("pin", ref), user.run("disable notes"), user.run("remove", f"{ref}@1.0.0")

    assert user.lock == {}
    assert "`starter/pr-review`?" in user.run("install pr-review", expect=1).stderr


def test_home_directory_as_a_project_gets_a_warning(standalone_user):
    source = standalone_user.project / standalone_user.write()

    assert "`-g`" in standalone_user.run("install", source, cwd=standalone_user.home).stderr


def test_shared_directory_stays_until_its_last_agent_is_removed(standalone_user):
    standalone_user.run("install --agent codex,cursor", standalone_user.write())

    result = standalone_user.run("remove notes --agent cursor")

    assert "still loads" in result.stderr
    assert (standalone_user.project / ".agents/skills/notes").is_dir()


def test_agent_errors_name_the_option_that_helps(standalone_user):
    source = standalone_user.write()
    assert "`-g`" in standalone_user.run("install --agent hermes", source, expect=1).stderr
    assert (
        "did you mean `codex`"
        in standalone_user.run("install --agent codx", source, expect=2).stderr
    )
    (standalone_user.home / ".claude").rmdir()
    assert "`--agent`" in standalone_user.run("install", source, expect=1).stderr


def test_disable_and_enable_need_neither_source_nor_cache(
    standalone_user, create_unconfigured_user
):
    standalone_user.run("install", standalone_user.write())
    other = create_unconfigured_user().copy_project_from(standalone_user)
    shutil.rmtree(other.project / "src")

    other.run("disable notes")
    other.run("install")
    assert (other.enabled, other.get_states()) == ([], {"notes": "disabled"})
    other.run("enable notes")

    assert (other.read_skill_text(), other.lock) == (
        standalone_user.read_skill_text(),
        standalone_user.lock,
    )


def test_non_latin_names_are_distinct_and_normalized(standalone_user):
    standalone_user.run("install", standalone_user.write("周报"), standalone_user.write("翻译"))
    standalone_user.run("install", write_skill(standalone_user.root / "one", name="cafe\u0301"))

    standalone_user.run(
        "install", write_skill(standalone_user.root / "two", "Other.", name="caf\u00e9"), expect=1
    )
    standalone_user.run("verify")
    standalone_user.run("remove", "cafe\u0301")

    assert standalone_user.enabled == sorted(["周报", "翻译"])


def test_typo_suggestion_prefers_the_same_owner(user, publisher, registry):
    def crowd():
        for _ in range(20):  # a page of search results
            ApiPublisher(registry.create_user()).publish("almanac")

    crowd()
    expected = publisher.publish("almanac")
    crowd()

    result = user.run("install", f"{publisher.owner}/almanak", expect=1)

    assert f"did you mean `{expected}`" in result.stderr


def test_invalid_source_does_not_stop_the_batch(user, publisher):
    (user.project / "broken").mkdir()
    (user.project / "broken/SKILL.md").write_text("---\nname: broken\n")
    archive = user.project / "zipped.zip"
    archive.write_bytes(write_archive(create_skill("zipped")))
    sources = [
        "./broken",
        publisher.publish(),
        f"{publisher.owner}/notez",
        "zipped.zip",
        "./nowhere",
    ]

    result = user.run("install", *sources, expect=1)

    assert user.enabled == ["notes", "zipped"]
    assert f"{publisher.owner}/notes" in result.stderr.partition("did you mean")[2]
    assert "no closing line" in result.stderr and "nowhere" in result.stderr


def test_project_is_found_from_a_subdirectory(standalone_user):
    source = standalone_user.project / standalone_user.write()

    standalone_user.run("install .", cwd=source)

    assert (
        standalone_user.enabled == ["notes"]
        and standalone_user.lock["notes"]["location"] == "./src/notes"
    )


def test_project_root_as_source_excludes_its_installed_copy(standalone_user):
    write_skill(standalone_user.project, name="notes")
    standalone_user.run("install .")
    before = standalone_user.files

    standalone_user.run("update")

    assert standalone_user.files == before and list(take_snapshot(standalone_user.skills)) == [
        "notes/SKILL.md"
    ]


def test_url_credentials_are_never_printed(standalone_user):
    result = standalone_user.run(
        "install --offline --json https://me:hunter2@git.example/a.git", expect=1
    )

    assert "hunter2" not in result.stdout + result.stderr


def test_missing_prerequisites_are_named(standalone_user):
    front = "metadata:\n  openclaw:\n    requires:\n      bins: [no-such-program]\n"

    result = standalone_user.run("install --yes", standalone_user.write(front=front))

    assert "needs the program `no-such-program`" in result.stderr


def test_git_skill_is_selected_and_locked_to_its_commit(
    standalone_user, create_unconfigured_user, tmp_path
):
    def git(*words):
        person = ["-c", "user.name=Test", "-c", "user.email=test@git.example"]
        subprocess.run(
            ["git", "-C", tmp_path, *person, *words], check=True, env=standalone_user.env
        )

    git("init", "-q")
    for name in ("notes", "other"):
        write_skill(tmp_path / "skills" / name, "First.")
    git("add", "."), git("commit", "-qm", "One")
    assert "--skill" in standalone_user.run("install", tmp_path.as_uri(), expect=1).stderr
    standalone_user.run("install --skill notes", tmp_path.as_uri())
    write_skill(tmp_path / "skills" / "notes", "Second.")
    git("commit", "-qam", "Two")
    other = create_unconfigured_user().clone_project(standalone_user)
    (other.home / ".gitconfig").write_text("[core]\nautocrlf = true\n")

    other.run("install --frozen")
    assert other.files == standalone_user.files
    assert [row["name"] for row in other.json("outdated")["skills"]] == ["notes"]
    standalone_user.run("update"), other.run("update")

    assert "Second." in other.read_skill_text() and other.files == standalone_user.files


def test_clawhub_skill_is_unsigned_and_its_flag_needs_review(
    standalone_user, create_unconfigured_user
):
    with ClawHubStandIn() as clawhub:
        clawhub.add_version("ann/notes", build_skill_files(), security="suspicious")
        standalone_user.env |= clawhub.env
        standalone_user.run_hinted_command(
            standalone_user.run("install clawhub:ann/notes --yes", expect=3)
        )
        assert standalone_user.json("list")["skills"][0]["level"] == "unsigned"
        clawhub.add_version("ann/notes", build_skill_files(body="Swapped under the same number."))
        other = create_unconfigured_user().clone_project(standalone_user)

        other.run("install --trust-lock", env=clawhub.env, expect=4)

    assert other.enabled == []


def test_custom_directory_needs_confirmation_on_each_machine(
    standalone_user, create_unconfigured_user
):
    standalone_user.run("install --dir tools/skills", standalone_user.write())
    standalone_user.run("install --agent claude-code", standalone_user.write("other"))
    standalone_user.config_file.write_text(
        standalone_user.config_file.read_text().replace("./tools/skills", "tools/skills/")
    )
    other = create_unconfigured_user().clone_project(standalone_user)
    other.write(), other.write("other")

    held = other.run("install --yes --trust-lock", expect=3)
    assert not (other.project / "tools").exists()
    other.run_hinted_command(held)

    assert other.files == standalone_user.files
    assert (
        "`-g`"
        in standalone_user.run(
            "install ./src/notes --dir", standalone_user.root / "out", expect=1
        ).stderr
    )


def test_names_complete_and_typos_get_a_suggestion(standalone_user):
    standalone_user.run("install", standalone_user.write("notes"), standalone_user.write("weather"))
    shell = {"_SKILLWARD_COMPLETE": "bash_complete", "COMP_CWORD": "2"}

    completed = standalone_user.run("", env=shell | {"COMP_WORDS": "skillward remove no"})

    assert completed.stdout.split() == ["plain,notes"]
    assert "did you mean `weather`?" in standalone_user.run("disable wether", expect=1).stderr


@pytest.mark.parametrize("arguments", ["--help", "list", "verify"])
def test_fast_commands_import_no_heavy_modules(user, publisher, arguments):
    user.run("install", publisher.publish())

    result = user.run(arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})

    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    heavy = "requests urllib3 http ssl tuf cryptography yaml filelock tomlkit resolvelib rich"
    assert "click" in loaded and loaded.isdisjoint([*heavy.split(), "hub_core.scan", "hub_server"])
