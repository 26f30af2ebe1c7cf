from tests.runtime.test_run import install_probe_skill, needs_sandbox, run_probe


@needs_sandbox
def test_script_cannot_read_env_files_in_subdirectories(machine):
    install_probe_skill(machine)
    (machine.project / "api").mkdir()
    names = {"nested": "api/.env", "suffixed": "prod.env", "ordinary": "api/notes.txt"}
    for name in names.values():
        (machine.project / name).write_text("SECRET=planted")

    seen = run_probe(machine, **{k: f"Path('{v}').read_text() or 1 / 0" for k, v in names.items()})

    assert [key for key, value in seen.items() if value] == ["ordinary"]
