"""Multi-way choices, as a table or as two-way multiplexers."""

from collections.abc import Sequence

from pairsmith.export.netlist.words import (
    Constant,
    Mux,
    Net,
    Operator,
    Table,
    Word,
    combine,
    concat,
    cut,
    equal,
    mux,
    same,
    table,
)

Patterns = tuple[str, ...] | None
"""What a case matches, in 0, 1 and - with the highest bit first. None matches everything."""

_LONGEST_CHAIN = 3


class Selection:
    """Picks the first case whose patterns match `test`."""

    def __init__(self, test: Word, cases: Sequence[Patterns]) -> None:
        self._test, self._cases = test, cases
        self._conditions = [_matches(test, patterns) for patterns in cases]
        self._bits = [cut(test, index, 1) for index in range(test.width)]
        self._has_states = isinstance(test, Net) and bool(test.states)
        self._has_plain_keys = all("-" not in pattern for patterns in cases for pattern in patterns or ())

    def pick(self, values: Sequence[Word], default: Word, *, as_table: bool) -> Word:
        """The value of the case that matches, or `default` if none does."""
        if None in self._cases:
            default = values[self._cases.index(None)]
            values = values[: self._cases.index(None)]
        if self._has_plain_keys:
            rows: dict[int, Word] = {}
            for patterns, value in zip(self._cases, values, strict=False):
                for pattern in patterns or ():
                    rows.setdefault(int(pattern or "0", 2), value)
            if as_table and (self._test.width > 1 or self._has_states):
                return table(self._test, rows, default)
            if len(rows) == 1 << self._test.width or len(rows) > _LONGEST_CHAIN:
                return self._tree(rows, self._test.width, default)
        for condition, value in reversed(list(zip(self._conditions, values, strict=False))):
            default = _ahead_of(default, condition, value)
        return default

    def _tree(self, rows: dict[int, Word], bits: int, default: Word) -> Word:
        """Decide on one bit at a time, which is as shallow as a choice can be."""
        rows = {key: value for key, value in rows.items() if not same(value, default)}
        if not rows:
            return default
        if len(rows) == 1 and bits != 1:
            ((key, value),) = rows.items()
            return mux(equal(cut(self._test, 0, bits), Constant(key, bits)), value, default)
        high, low = (
            self._tree({k: v for k, v in rows.items() if k >> (bits - 1) & 1 == bit}, bits - 1, default)
            for bit in (1, 0)
        )
        return mux(self._bits[bits - 1], high, low)


def _ahead_of(rest: Word, condition: Word, value: Word) -> Word:
    """`value` if `condition` holds. Comparisons of one word with constants gather into a table."""
    if (compared := _compared(condition)) and not isinstance(value, Mux | Table):
        test, key = compared
        if isinstance(rest, Table) and same(rest.test, test):
            return table(test, {**rest.rows, key: value}, rest.default)
        if isinstance(rest, Mux) and (other := _compared(rest.condition)) and same(other[0], test):
            return table(test, {other[1]: rest.then, key: value}, rest.otherwise)
    return mux(condition, value, rest)


def _compared(condition: Word) -> tuple[Word, int] | None:
    if isinstance(condition, Operator) and condition.operator == "==":
        word, other = condition.operands
        if isinstance(other, Constant):
            return word, other.value
    return None


def _matches(test: Word, patterns: Patterns) -> Word:
    if patterns is None:
        return Constant(1, 1)
    matches: Word = Constant(0, 1)
    for pattern in patterns:
        cared = concat(cut(test, index, 1) for index, bit in enumerate(reversed(pattern)) if bit != "-")
        wanted = Constant(int(pattern.replace("-", "") or "0", 2), cared.width)
        matches = combine("|", matches, equal(cared, wanted))
    return matches
