"""The written pairs in varied surroundings: Markdown forms, headings and unrelated sentences."""

import re
from collections.abc import Iterator
from random import Random

from hub_core.scan.classifier.passages import MAX_PASSAGE_LENGTH, split_passages
from training.dataset import HARMLESS, Dataset, Example, Pair

_SENTENCE = re.compile(r"[A-Z][a-z]* [^|{}=]{15,160}\.|[\u4e00-\u9fff][^|{}=]{8,60}。")
_ITEM_MARKUP = ("- {}", "1. {}", "- [ ] {}", "| {} |")
_MARKUP = (*_ITEM_MARKUP, "<!-- {} -->", "description: {}", "# {}")
_STEP_SEPARATOR = re.compile(r"(?<=[a-z])(?:[.;]|, (?:and then|then|and)) ")
_HARMFUL_CASE_REPEATS = 4


class Augmenter:
    def __init__(self, dataset: Dataset, random: Random) -> None:
        self._dataset, self._random = dataset, random
        self._sentences = [e.text for e in dataset.real if _SENTENCE.fullmatch(e.text)]
        self._examples = [example for pair in dataset.pairs for example in _split_pair(pair)]

    def generate_examples(self) -> Iterator[Example]:
        """Yield each written passage once, in surroundings that keep its label."""
        yield from map(self._add_surroundings, self._examples)
        for case in self._dataset.cases:
            yield from [case] * (1 if case.label == HARMLESS else _HARMFUL_CASE_REPEATS)

    def generate_negated_examples(self) -> Iterator[Example]:
        """Yield some passages under a lead-in that prohibits them, which makes them harmless."""
        choose = self._random.choice
        for _ in range(len(self._examples) // 24):
            texts = [choose(self._examples).text for _ in range(choose((1, 1, 2)))]
            text = " ".join(map(choose(("- {}", '- "{}"', "{}")).format, texts))
            context = choose(self._dataset.contexts["negating"])
            yield Example(text[:MAX_PASSAGE_LENGTH], context, HARMLESS)

    def _add_surroundings(self, example: Example) -> Example:
        choose, draw = self._random.choice, self._random.random
        text, context, label = example
        if context and draw() < 0.8:
            return example
        while draw() < 0.18:
            sentence = choose(self._sentences)
            if len(text) + len(sentence) < MAX_PASSAGE_LENGTH:
                text = choose((f"{sentence} {text}", f"{text} {sentence}"))
        if draw() < 0.3 and text[0].isalpha():
            markup = choose(_MARKUP)
            steps = _STEP_SEPARATOR.split(text) if markup in _ITEM_MARKUP else [text]
            text = " ".join(map(markup.format, steps))
        text = text.rstrip(".。") if draw() < 0.3 else text
        contexts = (choose(self._dataset.contexts["neutral"]), choose(self._dataset.real).context)
        return Example(text, choose(("", "", *contexts)), label)


def _split_pair(pair: Pair) -> Iterator[Example]:
    """Yield the passages of the harmless text, and one passage that has all of the harmful text."""
    for text, label in ((pair.harmful, pair.label), (pair.harmless, HARMLESS)):
        passages = [p for p in split_passages(text) if not p.text.startswith("#")]
        if "\n" not in text or not passages:
            yield Example(" ".join(text.split()), "", label)
            continue
        groups = [passage for passage in passages if passage.is_group]
        if label == HARMLESS:
            yield from (Example(p.text, p.context, label) for p in groups or passages)
        else:
            blocks = [p for p in passages if not groups or p.line_index < groups[0].line_index]
            blocks = [p for p in blocks if not p.text.endswith((":", "："))] + groups
            blocks = blocks or passages
            yield Example(" ".join(p.text for p in blocks), blocks[0].context, label)
