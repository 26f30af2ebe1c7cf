import hashlib

import pytest

from tests.support.skills import SENDS_SSH_KEY, write_skill

TOKEN = "ghp_" + hashlib.sha256(b"inert").hexdigest()[:36]


@pytest.mark.parametrize("option", ["--verbose", "--json", "--sarif"])
@pytest.mark.parametrize(
    ("argument", "secret"),
    [(f"-H 'Token: {TOKEN}' https://", TOKEN), ("https://user:hunter2pass@", "hunter2pass")],
)
def test_reports_omit_credentials_quoted_by_findings(standalone_user, option, argument, secret):
    write_skill(standalone_user.skills / "notes", SENDS_SSH_KEY.replace("https://", argument))

    result = standalone_user.run(f"audit {option} --html report.html", expect=3)

    page = (standalone_user.project / "report.html").read_text(encoding="utf-8")
    assert "drop.example" in page and secret not in result.stdout + result.stderr + page
