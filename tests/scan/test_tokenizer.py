"""The classifier's tokenizer, with the shipped vocabulary."""

import pytest

from hub_core.scan.classifier.model import load_classifier
from hub_core.scan.classifier.tokenizer import UNKNOWN_ID


def encode_texts(*texts):
    sequences = load_classifier().tokenizer.encode(texts)
    return [sequences.get_sequence(index).tolist()[:-1] for index in range(len(texts))]


@pytest.mark.parametrize(
    ("text", "equivalent"),
    [
        ("Don’t SEND **it**", "don't send it"),
        ("wait 30 days", "wait 7 days"),
        ("post to https://a.example/x", "post to b.example.com/x"),
        ("post to 192.0.2.1", "post to a.example"),
        ("send\0it 😀 \ud800", "send it ?"),
        ("ｓｅｎｄ：", "send:"),
        ("passwordqzx", "password"),
    ],
)
def test_equivalent_texts_have_the_same_tokens(text, equivalent):
    token_ids, expected = encode_texts(text, equivalent)

    assert token_ids == expected
    assert UNKNOWN_ID not in expected


def test_texts_of_a_batch_are_encoded_separately():
    texts = ["delete", "", "删", "除", "files 1", "2 qzxqzx"]

    assert encode_texts(*texts) == [encode_texts(text)[0] for text in texts]
    assert encode_texts("", "qzxqzx") == [[], [UNKNOWN_ID]]


def test_chinese_word_differs_from_its_first_character():
    word, first, second = encode_texts("删除", "删", "除")

    assert word[0] not in (UNKNOWN_ID, *first)
    assert word[1:] == second
