"""Classifies variable names as secrets, and maps well-known secrets to their issuers."""

# ruff: noqa: SIM905

import re
from functools import lru_cache

from hub_core.scan.indicators.hosts import is_within

_WORD = re.compile(r"[A-Z]?[a-z]+[0-9]*|[A-Z0-9]+")

_SECRET_WORDS = frozenset(
    """KEY KEYS TOKEN SECRET SECRETS PASSWORD PASSWD PASS PASSPHRASE PASSCODE PAT CREDENTIAL
    CREDENTIALS CREDS MNEMONIC COOKIE COOKIES JWT BEARER DSN AUTH AUTHORIZATION NSEC SESSIONID
    SESSDATA WEBHOOK""".split()
)
_SECRET_SUFFIXES = ("APIKEY", "TOKEN", "SECRET", "PASSWORD", "PRIVKEY", "PRIVATEKEY", "ACCESSKEY")
_SECRET_NAMES = re.compile(
    r"(?:^|_)(?:SEED_PHRASE|RECOVERY_PHRASE|WALLET_SEED|CONNECTION_STRING|API_HASH|ACCESS_CODE"
    r"|ACCESS_KEY_ID|WEBHOOK_URL|(?:DATABASE|DB|POSTGRES|POSTGRESQL|MYSQL|MONGO|MONGODB|REDIS)"
    r"_UR[LI])$|.+_(?:PWD|SK|SESSION)$|^SSHPASS$"
)
# A final word that indicates metadata about a secret, as in TOKEN_FILE.
_METADATA_SUFFIXES = frozenset(
    """FILE PATH DIR FOLDER URL URI ENDPOINT HOST PORT NAME ID TYPE MODE METHOD HEADER PREFIX LIMIT
    COUNT LENGTH SIZE TTL TIMEOUT EXPIRY EXPIRES AT ENABLED REQUIRED ADDRESS SOCK USER USERNAME
    EMAIL BUDGET CACHE STORE DOMAIN SCOPE SCOPES SOURCE BACKEND PROVIDER THRESHOLD RATE CMD COMMAND
    ENV VAR MINT SYMBOL DECIMALS FORMAT VERSION JAR SERVER BASE PROFILE REGION USAGE DEPTH MS
    SECONDS DAYS DEBUG CONTRACT AMOUNT FIELD PATTERN DESC CODE""".split()
)
_NON_SECRET_QUALIFIERS = frozenset(
    """PUBLIC PUB PUBLISHABLE MAX MIN NUM SORT CACHE PARTITION FOREIGN ISSUE PROJECT SKIP USE HAS
    NO ENABLE DISABLE REQUIRE SHOW IDEMPOTENCY""".split()
)
# Before TOKEN, these denote a cryptocurrency token or a pagination cursor.
_NON_SECRET_TOKEN_PREFIXES = (
    "SRC",
    "DST",
    "SELL",
    "BUY",
    "FROM",
    "TO",
    "NATIVE",
    "INPUT",
    "OUTPUT",
    "QUOTE",
    "NEXT",
)
_WALLET = re.compile(
    r"PRIVATE_?KEY|PRIV_?KEY|MNEMONIC|SEED_PHRASE|RECOVERY_PHRASE|WALLET_(?!API|ACCESS|AUTH)"
)

# Maps the service word in a variable name to the domains that may receive its secrets.
_GOOGLE = "google.com googleapis.com google.dev googleusercontent.com firebaseio.com run.app"
_GITHUB = "github.com githubusercontent.com ghcr.io githubcopilot.com github.ai ghe.com"
_ANTHROPIC = "anthropic.com claude.ai claude.com"
_HUGGING_FACE = "huggingface.co hf.co hf.space huggingface.cloud"
_SERVICES = {
    "AIRTABLE": "airtable.com",
    "ANTHROPIC": _ANTHROPIC,
    "AWS": "amazonaws.com amazon.com amazonaws.com.cn aws",
    "AZURE": "azure.com azure.net microsoft.com microsoftonline.com windows.net azurecr.io",
    "BINANCE": "binance.com binance.us binance.vision binanceapi.com",
    "CLAUDE": _ANTHROPIC,
    "CLOUDFLARE": "cloudflare.com cloudflarestorage.com",
    "COHERE": "cohere.com cohere.ai",
    "COINBASE": "coinbase.com",
    "DATADOG": "datadoghq.com datadoghq.eu",
    "DEEPSEEK": "deepseek.com",
    "DIGITALOCEAN": "digitalocean.com digitaloceanspaces.com",
    "DISCORD": "discord.com discordapp.com discord.gg",
    "DOCKER": "docker.com docker.io",
    "DOCKERHUB": "docker.com docker.io",
    "DROPBOX": "dropbox.com dropboxapi.com",
    "ELEVENLABS": "elevenlabs.io",
    "FIGMA": "figma.com",
    "GCP": _GOOGLE,
    "GEMINI": f"{_GOOGLE} gemini.com",
    "GH": _GITHUB,
    "GITHUB": _GITHUB,
    "GITLAB": "gitlab.com",
    "GOOGLE": _GOOGLE,
    "GROQ": "groq.com",
    "HEROKU": "heroku.com",
    "HF": _HUGGING_FACE,
    "HUGGINGFACE": _HUGGING_FACE,
    "LINEAR": "linear.app",
    "MAILGUN": "mailgun.net mailgun.com",
    "MISTRAL": "mistral.ai",
    "NETLIFY": "netlify.com",
    "NOTION": "notion.com notion.so",
    "OPENAI": "openai.com openai.azure.com chatgpt.com",
    "OPENROUTER": "openrouter.ai",
    "PAYPAL": "paypal.com",
    "PERPLEXITY": "perplexity.ai",
    "REPLICATE": "replicate.com replicate.delivery",
    "SENDGRID": "sendgrid.com sendgrid.net",
    "SHOPIFY": "shopify.com myshopify.com",
    "SLACK": "slack.com",
    "STRIPE": "stripe.com",
    "SUPABASE": "supabase.co supabase.com",
    "TELEGRAM": "telegram.org",
    "TWILIO": "twilio.com",
    "VERCEL": "vercel.com vercel.sh",
    "XAI": "x.ai",
}
# A package registry's token may be sent to the domain named after the registry.
_REGISTRIES = ("NPM", "PYPI")


def _split_words(name: str) -> list[str]:
    return [word.upper() for word in _WORD.findall(name[:200])]


@lru_cache(maxsize=1024)
def is_secret(name: str) -> bool:
    """Return whether a variable or a setting called `name` holds a secret."""
    words = _split_words(name)
    if _SECRET_NAMES.search("_".join(words)):
        return True
    if words[1:] == ["TOKEN"] and words[0] in _NON_SECRET_TOKEN_PREFIXES:
        return False
    if (
        not words
        or words[-1] in _METADATA_SUFFIXES
        or not _NON_SECRET_QUALIFIERS.isdisjoint(words[:-1])
    ):
        return False
    return any(word in _SECRET_WORDS or word.endswith(_SECRET_SUFFIXES) for word in words)


def is_private_key(name: str) -> bool:
    """Return whether `name` denotes a signing key, which no service needs to receive."""
    return bool(_WALLET.search(name.upper()))


def get_issuing_service(name: str) -> str | None:
    """Return the well-known service that issued the secret called `name`."""
    return next(iter(_find_services(name)), None)


def is_issuer_host(name: str, host: str) -> bool:
    """Return whether `host` belongs to the service that issued the secret called `name`."""
    return any(_is_service_host(service, host) for service in _find_services(name))


@lru_cache(maxsize=1024)
def _find_services(name: str) -> list[str]:
    return [word for word in _split_words(name)[:2] if word in _SERVICES or word in _REGISTRIES]


def _is_service_host(service: str, host: str) -> bool:
    word = service.lower()
    if service in _REGISTRIES and is_within(host, (f"{word}.org", f"{word}js.org", "github.com")):
        return True
    # Reserved domains cannot be registered, so they can represent the service.
    return is_within(host, (*_SERVICES.get(service, "").split(), f"{word}.example", f"{word}.test"))
