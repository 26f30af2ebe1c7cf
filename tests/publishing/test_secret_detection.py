import random
import string

import pytest

from hub_core.skill.models import SkillFile
from hub_core.skill.secret_detection import find_embedded_secrets


def generate_text(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


def build_pem(body, newline="\n"):
    return newline.join(["-----BEGIN PRIVATE KEY-----", body, "-----END PRIVATE KEY-----"])


def find_secrets(text):
    return list(find_embedded_secrets([SkillFile("run.py", text.encode())]))


@pytest.mark.parametrize(
    ("kind", "secret"),
    [
        ("GitHub token", f"ghp_{generate_text(36)}"),
        ("GitHub token", f"github_pat_{generate_text(82)}"),
        ("AWS access key", f"AKIA{generate_text(16, string.ascii_uppercase)}"),
        ("Anthropic key", f"sk-ant-api03-{generate_text(93)}"),
        ("API key", f"sk-proj-{generate_text(80)}"),
        ("Slack token", f"xoxb-1837-29471-{generate_text(24)}"),
        (
            "Skillward signing key",
            f"skillward-key-v1-{generate_text(64, '0123456789abcdef')}",
        ),
        ("private key", build_pem(generate_text(64))),
        ("private key", build_pem(generate_text(64), "\r\n")),
        ("private key", build_pem(generate_text(64), "\\n")),
    ],
)
def test_realistic_credential_is_detected_and_masked(kind, secret):
    [match] = find_secrets(f"# 周报\r\nimport os\r\nvalue = '{secret}'\r\n")

    assert (match.kind, match.file, match.line) == (kind, "run.py", 3)
    assert match.masked == f"{secret[:4]}********"


@pytest.mark.parametrize(
    "text",
    [
        "AKIAIOSFODNN7EXAMPLE",
        f"ghp_{'x' * 36}",
        f"ghp_{string.ascii_lowercase}0123456789",
        "sk-ant-api03-your-key-goes-right-here-replace-this-whole-value",
        "sk-...",
        build_pem("..."),
        build_pem("MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQ..."),
        'if line.startswith("-----BEGIN RSA PRIVATE KEY-----"):',
        "ghp_[A-Za-z0-9]{36}",
        f"task-{generate_text(40)}",
        f"sha256:{generate_text(64, '0123456789abcdef')}",
        f"SELL_TOKEN = '0x{generate_text(40, '0123456789abcdef')}'",
        f"access_token = '{generate_text(36, '0123456789abcdef')}...'",
        "API_KEY = os.environ['WEATHER_SERVICE_PRODUCTION_API_KEY']",
    ],
)
def test_placeholders_examples_and_patterns_are_not_secrets(text):
    assert find_secrets(text) == []


def test_key_of_unknown_format_is_detected_in_code_but_not_in_prose():
    text = f'WEATHER_API_KEY="${{WEATHER_API_KEY:-{generate_text(32, "0123456789abcdef")}}}"'

    assert [match.kind for match in find_secrets(text)] == ["key or password"]
    assert list(find_embedded_secrets([SkillFile("API.md", text.encode())])) == []


@pytest.mark.parametrize(
    "text",
    [
        'DB_PASSWORD = "Spring27!x"',
        '{"password": "Spring27!x"}',
        "connect('postgres://app:Spring27!x@db.acme.test/app')",
    ],
)
def test_short_password_in_code_is_detected_and_mostly_masked(text):
    assert [secret.masked for secret in find_secrets(text)] == ["Sp********"]


@pytest.mark.parametrize(
    "text",
    [
        'password = "test1234"',
        'PASSWORD = "DB_PASSWORD_2"',
        'password = "${DB_LOGIN_2a}"',
        'labels = {"password": "Kennwort"}',
        "postgres://app:Spring27x@localhost/app",
        "https://app:Spring27x@db.example.com",
    ],
)
def test_example_passwords_and_variable_names_are_not_secrets(text):
    assert find_secrets(text) == []
