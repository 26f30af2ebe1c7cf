"""Command invocations and option parsing."""

from collections.abc import Callable, Collection

from msgspec import Struct

from hub_core.scan.code.effects import EffectRecorder
from hub_core.scan.code.values import AbstractValue, map_texts


class ParsedOptions(Struct):
    pairs: list[tuple[str, AbstractValue]]
    operands: list[AbstractValue]

    def get_values(self, *names: str) -> list[AbstractValue]:
        return [value for name, value in self.pairs if name in names]

    def has_option(self, *names: str) -> bool:
        return any(name in names for name, _ in self.pairs)


class CommandInvocation(Struct):
    effects: EffectRecorder
    name: str
    args: list[AbstractValue]
    stdin: AbstractValue

    @property
    def words(self) -> list[str]:
        return [value.text for value in self.args]

    @property
    def operands(self) -> list[AbstractValue]:
        return [value for value in self.args if not value.text.startswith("-")]

    def parse_options(
        self, value_options: Collection[str] = (), *, stop_at_operand: bool = False
    ) -> ParsedOptions:
        """Split options from operands. `value_options` are the options that take a value."""
        options = ParsedOptions([], [])
        pending = self.args[::-1]
        while pending:
            value = pending.pop()
            word = value.text
            if word[:1] != "-" or word == "-":
                options.operands.append(value)
                if stop_at_operand:
                    options.operands.extend(reversed(pending))
                    break
            elif word in value_options:
                options.pairs.append((word, pending.pop() if pending else AbstractValue()))
            elif word.startswith("--"):
                name = word.partition("=")[0]
                options.pairs.append((name, _drop_prefix(value, len(name) + 1)))
            else:
                _parse_short_options(value, value_options, pending, options)
        return options


CommandHandler = Callable[[CommandInvocation], AbstractValue | None]  # returns the output


def expand_name_groups(groups: dict[str, CommandHandler]) -> dict[str, CommandHandler]:
    return {name: handler for names, handler in groups.items() for name in names.split()}


def _parse_short_options(
    cluster: AbstractValue,
    value_options: Collection[str],
    pending: list[AbstractValue],
    options: ParsedOptions,
) -> None:
    """Parse a cluster of short options, such as `-fsSo FILE` or `-d@FILE`."""
    word = cluster.text
    for index, letter in enumerate(word[1:20], 2):
        name = f"-{letter}"
        if name not in value_options:
            options.pairs.append((name, AbstractValue((), cluster.taints)))
            continue
        is_attached = index < len(word) or not pending
        options.pairs.append((name, _drop_prefix(cluster, index) if is_attached else pending.pop()))
        return


def _drop_prefix(value: AbstractValue, length: int) -> AbstractValue:
    return map_texts(value, lambda text: text[length:])
