import pytest

from hub_core.errors import InvalidSkillError
from hub_core.skill.document import parse_document
from hub_core.skill.names import SkillId, slugify
from hub_core.skill.versions import parse_version

PLAIN = "---\nname: tables\ndescription: Tidy ”tables” ⏳ für dich\nversion: 1.10\n---\nBody\n"


def parse_frontmatter(frontmatter):
    return parse_document(f"---\n{frontmatter}\n---\nBody\n".encode())


def list_warnings(document):
    return [(warning.kind, warning.line) for warning in document.frontmatter.warnings]


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "\ufeff" + PLAIN,
        PLAIN.replace("\n", "\r\n"),
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "\n \n" + PLAIN,
        PLAIN.replace("---\n", "---  \n"),
        PLAIN.replace(": ", ":"),
        PLAIN.replace(": ", "："),
        PLAIN.replace(": ", ":\xa0"),
    ],
)
def test_bom_newlines_and_separators_do_not_change_the_fields(text):
    document = parse_document(text.encode())
    assert (document.name, document.version, document.body) == ("tables", "1.10", "Body\n")
    assert document.description == "Tidy ”tables” ⏳ für dich"


def test_colon_in_the_description_keeps_all_the_text_and_the_other_fields():
    document = parse_frontmatter(
        "name: t\ndescription: Tidy tables. Use for: CSV\nmetadata:\n  a: [b]"
    )
    assert document.description == "Tidy tables. Use for: CSV"
    assert document.frontmatter.get("metadata") == {"a": ["b"]}
    assert list_warnings(document) == [("broken-yaml", 3)]


@pytest.mark.parametrize(("marker", "text"), [(">-", "one two"), ("|", "one\ntwo")])
def test_block_description_is_its_text(marker, text):
    assert parse_frontmatter(f"description: {marker}\n  one\n  two").description == text


def test_description_in_brackets_is_text():
    assert (
        parse_frontmatter("description: [TODO what it does]").description == "[TODO what it does]"
    )


def test_metadata_as_json_with_trailing_commas_is_read():
    document = parse_frontmatter(
        'metadata:\n  {\n    "openclaw": {"requires": {"bins": ["jq",],},},\n  }'
    )
    assert document.frontmatter.get("metadata", "openclaw", "requires", "bins") == ["jq"]


def test_tags_and_aliases_are_not_evaluated():
    document = parse_frontmatter("a: &x [1, 1]\nb: [*x, *x]\nc: !!python/object/apply:os.getcwd []")
    assert document.frontmatter.fields == {"a": ["1", "1"], "b": ["*x", "*x"], "c": []}
    assert list_warnings(document) == [("alias", 3), ("alias", 3), ("tag", 4)]


def test_both_values_of_a_duplicate_key_are_kept_for_the_scanner():
    document = parse_frontmatter("description: first\ndescription: second")
    assert [scalar.text for scalar in document.frontmatter.scalars] == ["first", "second"]
    assert (document.description, list_warnings(document)) == ("second", [("duplicate-key", 3)])


def test_deep_nesting_is_read_as_text():
    assert parse_frontmatter("name: t\nx: " + "[" * 40_000 + "]" * 40_000).name == "t"


def test_skill_with_headings_only_has_a_name_and_a_description():
    document = parse_document(b"# Skill: Weekly Report\n\nIntro\n\n## Description\nSums up.\n")
    assert (document.name, document.description) == ("Weekly Report", "Sums up.")


@pytest.mark.parametrize("declared", ["{a/b: ^1.2, c/d: }", "[a/b@^1.2, c/d]"])
def test_dependencies_are_a_map_or_a_list(declared):
    document = parse_frontmatter(f"metadata:\n  skillward:\n    dependencies: {declared}")
    assert document.dependencies == {"a/b": "^1.2", "c/d": "*"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"---\nname: t\nBody\n", "frontmatter of SKILL.md has no closing line"),
        (b"---\nname: caf\xe9\n---\n", r"not valid UTF-8 at byte offset 13 \(line 2\)"),
        (b"---\na: " + b"x" * 200_000 + b"\n---\n", "over the limit"),
    ],
    ids=["unclosed", "latin-1", "huge"],
)
def test_unreadable_file_names_the_cause(data, cause):
    with pytest.raises(InvalidSkillError, match=cause):
        parse_document(data)


def test_slugify_keeps_other_scripts_and_normalizes_unicode():
    assert (slugify("周报"), slugify("翻译")) == ("周报", "翻译")
    assert slugify("cafe\u0301") == slugify("Caf\xe9") == "caf\xe9"
    assert slugify("../My Skill_2/") == "my-skill-2"


@pytest.mark.parametrize("text", ["notes", "A/b", "a/b/c", "a/../b", "a/b_c", "a/bа", "a/-b"])
def test_registry_names_are_plain_ascii(text):
    with pytest.raises(InvalidSkillError):
        SkillId.parse(text)


def test_versions_sort_as_semver():
    ordered = ["1.0.0-1", "1.0.0-next.1", "1.0.0", "1.9", "v1.10"]
    assert sorted(ordered, key=parse_version, reverse=True) == ordered[::-1]
    assert str(parse_version("v1.10")) == "1.10.0"


@pytest.mark.parametrize("text", ["1.0.0+build", "latest", "1.0.0.0", "١.0.0", ""])
def test_invalid_version_is_rejected(text):
    with pytest.raises(InvalidSkillError):
        parse_version(text)
