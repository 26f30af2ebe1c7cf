"""How often a search puts a fitting skill in its first five results.

    python benchmarks/search_quality.py SKILLS REQUESTS

SKILLS holds one skill in each directory named `owner--name`. REQUESTS is a JSON list of
`{"request": "...", "fits": ["owner--name", ...]}`.
"""

import argparse
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path

from hub_core.errors import InvalidSkillError
from hub_core.scan.report import Report
from hub_core.schemas.search import SearchQuery
from hub_core.skill.models import Skill, SkillFile
from hub_server.accounts.authorization import ANONYMOUS
from hub_server.bootstrap import open_registry
from hub_server.context import RegistryContext
from hub_server.search import service
from hub_server.search.indexer import Listing, ListingContent, put_listing
from hub_server.settings import ServerSettings

_NO_CAPABILITIES = Report(
    name="", description="", digest="", verdict="pass", capabilities=(), findings=(), unread=()
)


def read_listings(directory: Path) -> Iterator[tuple[Listing, ListingContent]]:
    for path in sorted(directory.glob("*/[Ss][Kk][Ii][Ll][Ll].[Mm][Dd]")):
        owner, _, name = path.parent.name.partition("--")
        skill = Skill([SkillFile("SKILL.md", path.read_bytes())])
        try:
            _ = skill.document
        except InvalidSkillError:
            continue  # a registry refuses it too
        listing = Listing(owner, name, "1.0.0", "personal", False, "publisher-signed", "pass", 0)
        yield listing, ListingContent(skill, _NO_CAPABILITIES)


def measure_ranks(context: RegistryContext, requests: list[dict]) -> None:
    ranks = []
    for case in requests:
        with context.read() as tx:
            hits = service.search_skills(
                tx, ANONYMOUS, SearchQuery(text=case["request"], limit=100)
            ).results
        names = [f"{hit.owner}--{hit.name}" for hit in hits]
        rank = next((n for n, name in enumerate(names, 1) if name in case["fits"]), float("inf"))
        ranks.append(rank)
        if rank > 5:
            print(f"missed (rank {rank}): {case['request']} -> {[hit.name for hit in hits[:5]]}")
    for top in (1, 5):
        print(f"in the top {top}: {sum(rank <= top for rank in ranks)} of {len(ranks)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skills", type=Path)
    parser.add_argument("requests", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as data:
        context = open_registry(ServerSettings(data=Path(data)))
        with context.write() as tx:
            for listing, content in read_listings(options.skills):
                put_listing(tx.connection(), listing, content)
        measure_ranks(context, json.loads(options.requests.read_bytes()))
        context.engine.dispose()


if __name__ == "__main__":
    main()
