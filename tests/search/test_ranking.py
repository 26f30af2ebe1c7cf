import pytest

from hub_server.search.indexer import set_popularity
from hub_server.search.tokenizer import split_words


def test_a_name_outranks_a_description_which_outranks_a_body(search):
    search.add_listing("a/third", "Keep books.", "Attach the invoice.")
    search.add_listing("a/second", "Send an invoice.")
    search.add_listing("a/invoice-maker", "Bill a customer.")
    search.add_listing("a/unrelated", "Walk the dog.")

    assert search.find_names("invoice") == ["invoice-maker", "second", "third"]


def test_matching_more_of_a_request_ranks_higher(search):
    search.add_listing("a/one", "Compress images.")
    search.add_listing("a/two", "Merge PDF files.")
    search.add_listing("a/three", "Compress PDF files.")

    assert search.find_names("can you compress my pdf")[0] == "three"


def test_query_words_are_normalized_and_stemmed(search):
    search.add_listing("acme/home-assistant", "Schedules Kubernetes jobs for a café, in C++.")
    search.add_listing("other/plain", "Written in C.")
    queries = [
        "scheduling",
        "kube",
        "ＫＵＢＥＲＮＥＴＥＳ",
        "cafe",
        "cafe\u0301",
        "homeassistant",
        "c++",
    ]

    for text in [*queries, "acme/home-assistant", "\ufeff  jobs\r\n", "acme"]:
        assert search.find_names(text) == ["home-assistant"], text


def test_typos_are_corrected_and_reported(search):
    search.add_listing("a/sky", "The weather forecast, and its accessibility.")

    for typo in ("waether", "wether", "weatherr", "ewather"):
        results = search.run_query(f"The {typo}")
        assert (results.total, results.corrected) == (1, "The weather")
    assert search.run_query("acesibilty").total == 0
    assert search.run_query("accesibilty").corrected == "accessibility"
    assert search.run_query("weather").corrected is None


def test_a_typo_is_corrected_to_a_subject_rather_than_to_a_frequent_word(search):
    search.add_listing("a/weather", "The weather forecast.")
    for number in range(5):
        search.add_listing(f"a/checker{number}", "Checks whether a build passes.")

    for typo in ("waether", "wether", "wheather"):
        assert search.run_query(typo).corrected == "weather", typo
    assert search.run_query("whehter").corrected == "whether"


def test_text_without_spaces_is_found_by_any_word_in_it(search):
    search.add_listing("a/weekly", "根据模板自动生成周报", "支持导出PDF文件")
    search.add_listing("a/tenki", "明日の天気予報をチェックする")
    search.add_listing("a/hindi", "मौसम की जानकारी")
    expected = {"周报": "weekly", "帮我写周报": "weekly", "导出": "weekly", "pdf": "weekly"}
    expected |= {"周": "weekly", "天気": "tenki", "ﾁｪｯｸ": "tenki", "मौसम": "hindi"}

    assert {text: search.find_names(text) for text in expected} == {
        query: [name] for query, name in expected.items()
    }


def test_query_has_no_operator_syntax(search):
    search.add_listing("a/notes", "Take notes.", tier="official")
    search.add_listing("a/other", "Something else.")

    for text in (
        '"notes',
        "notes*",
        "-notes",
        "NOT notes",
        "notes'; --",
        "notes\0",
        "(notes\ud800",
    ):
        assert search.find_names(text) == ["notes"], text
    for text in ("tier:official", "owner:zz", "%", "*", "\\"):
        assert search.find_names(text) == [], text


def test_a_name_of_common_words_is_found(search):
    search.add_listing("a/do-it")

    assert search.find_names("do it") == ["do-it"]


def test_popularity_only_breaks_ties(search):
    search.add_listing("a/calendar", "A calendar.")
    search.add_listing("a/first", "Read a calendar.")
    search.add_listing("a/second", "Read a calendar.")
    search.call_indexer(set_popularity, "a", "second", stars=10**6, downloads=10**9)

    assert search.find_names("calendar") == ["calendar", "second", "first"]
    assert search.find_names("calendar", order="downloads")[0] == "second"


def test_keyword_stuffing_does_not_rank_first(search):
    search.add_listing("a/stuffed", "Something else.", "calendar " * 5000)
    search.add_listing("a/honest", "Read a calendar.", "Open the calendar.")

    assert search.find_names("calendar") == ["honest", "stuffed"]


def test_deprecated_ranks_lower_and_official_higher(search):
    search.add_listing("a/old", "Read mail.", deprecation="Use another.")
    search.add_listing("a/plain", "Read mail.")
    search.add_listing("a/certified", "Read mail.", tier="official")

    assert search.find_names("mail") == ["certified", "plain", "old"]


def test_pages_neither_overlap_nor_skip_when_scores_are_equal(search):
    for number in range(11):
        search.add_listing(f"a/s{number}", "Read mail.")

    paged = [
        name for start in (0, 4, 8) for name in search.find_names("mail", limit=4, offset=start)
    ]

    assert paged == [f"s{number}" for number in range(11)]
    assert search.run_query("mail", offset=50).total == 11


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Today's PDF_tools", ["today", "pdf", "tools"]),
        ("用AI写周报", ["用", "ai", "写周", "周报"]),
        ("データ", ["デー", "ータ"]),
        ("x" * 65 + " Straße", ["strasse"]),
    ],
)
def test_split_words_tokenizes_text(text, words):
    assert split_words(text) == words
