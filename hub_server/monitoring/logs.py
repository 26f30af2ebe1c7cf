"""Logging to stderr as JSON lines, with secrets redacted."""

import json
import logging
import re
from datetime import UTC, datetime

# The server's own messages contain no secrets, but library errors can quote anything.
_SECRETS = re.compile(
    r"(?<=skillward-token-v1-)\w+|(?<=skillward-key-v1-)\w+|(?<=whsec_)[\w+/=]+|(?<=Bearer )\S+"
    r"|(?<=://)[^/\s]+(?=@)"  # the credentials in a URL
    r"|(?<=\?)[\w-]+=[^\s'\"]+"  # the query of a URL
    r"|(?<=\[parameters: ).*|(?<=DETAIL: ).*"  # the values in a failed statement
)


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": _redact_secrets(record.getMessage()),
            **getattr(record, "fields", {}),
        }
        if record.exc_info:
            entry["exception"] = _redact_secrets(self.formatException(record.exc_info))
        return json.dumps(entry)


def configure_json_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    logging.getLogger("hub_server").setLevel(logging.INFO)
    logging.captureWarnings(True)


def _redact_secrets(text: str) -> str:
    return _SECRETS.sub("[hidden]", text)
