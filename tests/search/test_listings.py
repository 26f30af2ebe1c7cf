from hub_core.schemas.search import SearchQuery
from hub_core.skill.models import Skill, SkillFile
from hub_core.skill.names import SkillId
from hub_server.accounts.authorization import ANONYMOUS, AccessGrant, Caller
from hub_server.search.indexer import drop_listings, put_listing
from hub_server.search.service import SearchService

MEMBER = Caller(user="ann", memberships={"acme": "read"})


def test_an_empty_registry_finds_nothing(search):
    assert search.run_query("anything").total == search.run_query().total == 0


def test_filters_narrow_results_and_counts(search):
    search.add_listing(
        "acme/online", capabilities=["network", "env"], tier="team", topics=("maps", "travel")
    )
    search.add_listing("ann/offline", capabilities=["exec"], topics=("maps",), verdict="review")
    search.add_listing(
        "bob/bare", tier="official", skill=Skill([SkillFile("SKILL.md", b"Only text.")])
    )

    def find_names(**filters):
        names = search.find_names(**filters)
        assert search.run_query(**filters).total == len(names)
        return sorted(names)

    assert find_names(lacking=("network",)) == ["bare", "offline"]
    assert find_names(lacking=("network", "exec")) == ["bare"]
    assert find_names(having=("network", "env")) == ["online"]
    assert find_names(tiers=("team", "official")) == ["bare", "online"]
    assert find_names(owners=("ann",)) == find_names(verdicts=("review",)) == ["offline"]
    assert find_names(topics=("maps", "travel")) == search.find_names("travelling") == ["online"]
    assert find_names(agents=("codex",)) == ["offline", "online"]
    assert find_names(agents=("claude-code",)) == ["bare", "offline", "online"]


def test_without_filter_excludes_skills_with_unread_code(search):
    search.add_listing("a/opaque", rules=["unread-code"])
    search.add_listing("a/clear", rules=["persistence"])

    assert search.find_names(lacking=("network",)) == ["clear"]


def test_a_single_word_keeps_its_weak_matches(search):
    search.add_listing("a/weather", "The weather.", capabilities=["network"])
    search.add_listing("a/almanac", "Old lore.", "Weather sayings.")

    assert search.find_names("weather", lacking=("network",)) == ["almanac"]


def test_changes_are_visible_to_every_process(search):
    other_service = SearchService()

    def find_in_other_process(text):
        with search.context.read() as tx:
            results = other_service.run_query(tx.connection(), ANONYMOUS, SearchQuery(text=text))
        assert results == search.run_query(text)
        return [(hit.version, hit.tier) for hit in results.results]

    listing = search.add_listing("a/tool", "Read mail.")
    assert find_in_other_process("mail") == [("1.0.0", "personal")]
    search.call_indexer(put_listing, listing._replace(tier="official"))
    assert find_in_other_process("mail") == [("1.0.0", "official")]
    search.add_listing("a/tool", "Draw charts.", version="2.0.0")
    assert (find_in_other_process("mail"), find_in_other_process("charts")) == (
        [],
        [("2.0.0", "personal")],
    )
    search.call_indexer(drop_listings, [SkillId("a", "tool")])
    assert find_in_other_process("charts") == []
    search.add_listing("a/tool", "Draw charts.", version="3.0.0")
    assert find_in_other_process("charts") == [("3.0.0", "personal")]


def test_private_skills_do_not_affect_results_of_non_members(search):
    search.add_listing("pub/one", "Merge reports.")
    search.add_listing("pub/two", "Budget reports, and a zebras guide.")
    queries = ["", "merge budget", "zebra", "zepplin", "zep", "mergin", "mergerz", "acme", "zebr"]
    outsider = Caller(
        user="eve", memberships={"eve": "admin"}, grants=(AccessGrant("pub/*", "read"),)
    )
    before = [search.run_query(text) for text in queries]

    for number in range(10):
        search.add_listing(
            f"acme/p{number}", f"Merging mergers, merge zeppelin zebr{number}.", private=True
        )

    assert [search.run_query(text) for text in queries] == before
    assert [search.run_query(text, outsider) for text in queries] == before
    assert search.run_query(owners=("acme",)).total == 0
    assert search.run_query("zepplin", MEMBER).corrected == "zeppelin"


def test_private_skill_is_not_used_for_spelling_correction(search):
    listing = search.add_listing("acme/plan", "The zeppelin plan.")
    assert search.run_query("zepplin").total == 1

    search.call_indexer(put_listing, listing._replace(private=True))

    assert search.run_query("zepplin") == search.run_query("qqqq")
    assert search.find_names("zeppelin", MEMBER) == ["plan"]


def test_private_skills_show_to_exactly_those_who_may_read_them(search):
    analyst = Caller(user="dee", grants=(AccessGrant("acme/data-*", "read"),))
    narrowed = Caller(user="ann", memberships={"acme": "admin"}, only_owners=frozenset({"ann"}))
    search.add_listing("acme/data-one", private=True)
    search.add_listing("acme/payroll", private=True)
    assert search.find_names("", analyst) == ["data-one"]
    search.add_listing("acme/data-two", private=True)
    search.add_listing("rival/data-three", private=True)

    callers = [analyst, MEMBER, narrowed, Caller(user="mod", site_role="moderator")]

    assert [search.run_query("", caller).total for caller in callers] == [2, 3, 0, 4]


def test_index_compacts_invalid_slots(search):
    service = SearchService()
    listing = search.add_listing("a/tool", "Read mail.")
    with search.context.write() as tx:
        for updated in range(1_100):
            put_listing(tx.connection(), listing._replace(updated=updated))
            service.preload_index(tx.connection())
        results = service.run_query(tx.connection(), ANONYMOUS, SearchQuery(text="mail"))

    assert [hit.updated for hit in results.results] == [1_099]
    assert service._index.size < 200
