"""Reviews in a repository: one file for each digest and reviewer, so that branches merge."""

from collections.abc import Iterable
from pathlib import Path

from hub_core.errors import SkillwardError
from hub_core.text_files import decode_text
from hub_core.trust.reviews import MAX_REVIEW_BYTES, ReviewStatement, verify_review
from hub_core.trust.serialization import decode_json

REVIEWS_DIRECTORY = "skillward-reviews"


def get_review_path(project: Path, digest: str, public_key: str) -> Path:
    return project / REVIEWS_DIRECTORY / f"{abbreviate_digest(digest)}-{public_key[:16]}.json"


def index_review_files(directories: Iterable[Path]) -> dict[str, list[Path]]:
    """List the reviews directory of each of `directories`, by abbreviated digest."""
    paths: dict[str, list[Path]] = {}
    for directory in directories:
        for path in (directory / REVIEWS_DIRECTORY).glob("*.json"):
            paths.setdefault(abbreviate_digest(path.name), []).append(path)
    return paths


def read_review_file(path: Path) -> ReviewStatement:
    """Verify the signature. The caller decides whether to trust the key."""
    from hub_core.trust.envelope import Envelope  # loads cryptography

    if not path.is_file() or path.stat().st_size > 2 * MAX_REVIEW_BYTES:
        raise SkillwardError(f"it is not a regular file of at most {2 * MAX_REVIEW_BYTES:,} bytes")
    return verify_review(decode_json(decode_text(path.read_bytes(), "it").encode(), Envelope))


def abbreviate_digest(digest: str) -> str:
    return digest.removeprefix("sha256:")[:16]
