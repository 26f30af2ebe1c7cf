import pytest

from hub_core.scan.report import Capability, Finding, Report
from hub_core.schemas.search import SearchQuery
from hub_server.accounts.authorization import ANONYMOUS
from hub_server.bootstrap import open_registry
from hub_server.search import service
from hub_server.search.indexer import Listing, ListingContent, put_listing
from tests.support.backends import create_settings
from tests.support.skills import create_skill


class SearchFixture:
    """Writes and searches a registry's listings in process."""

    def __init__(self, directory):
        self.context = open_registry(create_settings(directory))

    def add_listing(
        self,
        ref,
        description="A skill.",
        body="",
        *,
        capabilities=(),
        rules=(),
        skill=None,
        **fields,
    ):
        owner, name = ref.split("/")
        listing = Listing(owner, name, "1.0.0", "personal", False, "publisher-signed", "pass", 0)
        report = Report(
            name=name,
            description=description,
            digest="",
            verdict="pass",
            capabilities=tuple(Capability(kind, "x", "SKILL.md", 1) for kind in capabilities),
            findings=tuple(Finding("1", rule, "review", "a", 1, "", "") for rule in rules),
            unread=(),
        )
        content = ListingContent(skill or create_skill(name, body, description=description), report)
        self.call_indexer(put_listing, listing._replace(**fields), content)
        return listing

    def call_indexer(self, function, *arguments, **options):
        with self.context.write() as tx:
            return function(tx.connection(), *arguments, **options)

    def run_query(self, text="", caller=ANONYMOUS, **filters):
        with self.context.read() as tx:
            return service.search_skills(tx, caller, SearchQuery(text=text, **filters))

    def find_names(self, *arguments, **options):
        return [hit.name for hit in self.run_query(*arguments, **options).results]


@pytest.fixture
def search(tmp_path):
    fixture = SearchFixture(tmp_path)
    yield fixture
    fixture.context.engine.dispose()
