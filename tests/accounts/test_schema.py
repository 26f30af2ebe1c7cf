"""Schemathesis generates requests from the OpenAPI document. None may cause a server error."""

import subprocess
import sys

import pytest

from tests.accounts.fixtures import SKILL, RouteScenario
from tests.support.browser_client import AccountSite
from tests.support.server import Server

pytest.importorskip("schemathesis")

# Most generated names do not exist, so requests would end at the first lookup.
REAL_NAMES = """
[parameters]
"path.owner" = "{owner}"
"path.name" = "{skill}"
"path.version" = "1.0.0"
"""
# Schemathesis reuses ids from responses, and would revoke its own token.
KEEP_THE_TOKEN = """
[[operations]]
include-name = "DELETE /v1/tokens/{token_id}"
parameters = { token_id = "0123456789ab" }
"""


@pytest.mark.parametrize("parameters", ["", REAL_NAMES], ids=["any names", "real names"])
def test_generated_requests_cause_no_server_error(tmp_path, parameters):
    with Server(tmp_path, env={"SKILLWARD_RATE_LIMIT": "0"}) as server:
        scenario = RouteScenario(AccountSite(server)).publish_private_skill()
        scenario.site.operator.set_role(scenario.admin.name, "admin")
        options = f"""
            run {server.url}/v1/openapi.json --checks not_a_server_error --phases coverage,fuzzing
            --max-examples 10 --seed 1 --workers 1 --generation-database none --no-color
            --suppress-health-check all
        """
        (tmp_path / "schemathesis.toml").write_text(
            parameters.format(owner=scenario.owner, skill=SKILL) + KEEP_THE_TOKEN
        )
        command = [sys.executable, "-m", "schemathesis.cli", *options.split()]

        run = subprocess.run(
            [*command, "--header", f"Authorization: Bearer {scenario.admin.token}"],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            timeout=900,
        )

        assert run.returncode == 0, run.stdout + run.stderr + server.log.read_text()
        assert "generated" in run.stdout
        scenario.admin.call("GET", "me")
