"""Next values as the `if` and `case` statements that a person would write for them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from pairsmith.export.netlist.words import Constant, Mux, Table, Word, identity, same, state_of


@dataclass(frozen=True)
class Assign:
    target: Word
    word: Word


@dataclass(frozen=True)
class If:
    condition: Word
    then: Sequence["Statement"]
    otherwise: Sequence["Statement"]


@dataclass(frozen=True)
class Case:
    test: Word
    arms: Sequence[tuple[Sequence[Constant], Sequence["Statement"]]]
    default: Sequence["Statement"]


Statement = Assign | If | Case


def branch(updates: Iterable[Assign], opens: Callable[[Word], bool]) -> list[Statement]:
    """Each multiplexer and table that `opens` becomes a statement, which all of one test share.

    The targets must not overlap. One that holds its value is left out of that branch.
    """
    groups: dict[Hashable, list[Assign]] = {}
    for number, update in enumerate(updates):
        word = update.word
        if isinstance(word, Mux | Table) and opens(word):
            groups.setdefault((isinstance(word, Table), identity(word.operands[0])), []).append(update)
        elif not same(word, update.target):
            groups[number] = [update]
    return [group[0] if isinstance(key, int) else _opened(group, opens) for key, group in groups.items()]


def _opened(group: Sequence[Assign], opens: Callable[[Word], bool]) -> If | Case:
    def taking(words: Iterable[Word]) -> list[Statement]:
        return branch((Assign(update.target, word) for update, word in zip(group, words, strict=True)), opens)

    test = group[0].word.operands[0]
    tables = [update.word for update in group if isinstance(update.word, Table)]
    if not tables:
        return If(test, *(taking(update.word.operands[side] for update in group) for side in (1, 2)))
    arms: dict[Hashable, tuple[list[Constant], list[Statement]]] = {}
    for key in sorted({key for table in tables for key in table.rows}):
        words = [table.rows.get(key, table.default) for table in tables]
        if (alike := tuple(map(identity, words))) not in arms:
            arms[alike] = [], taking(words)
        arms[alike][0].append(state_of(test, key))
    return Case(test, list(arms.values()), taking(table.default for table in tables))


def words_read(statements: Iterable[Statement]) -> Iterator[tuple[Word, Word]]:
    """Each word that the statements read, with the first target that it decides."""
    for statement in statements:
        if isinstance(statement, Assign):
            yield statement.word, statement.target
            continue
        if isinstance(statement, If):
            tests, bodies = [statement.condition], [statement.then, statement.otherwise]
        else:
            tests = [statement.test, *(key for keys, _ in statement.arms for key in keys)]
            bodies = [*(body for _, body in statement.arms), statement.default]
        inner = [read for body in bodies for read in words_read(body)]
        yield from ((test, inner[0][1]) for test in tests)
        yield from inner
