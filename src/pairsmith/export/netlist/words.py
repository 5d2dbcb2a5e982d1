"""Expressions on unsigned words of exact width, which Verilog and VHDL both print without guessing.

Nothing is extended or cut implicitly: but for a product's factors and a shift's distance, the operands of
an operation are equally wide. Words are compared by identity, and the functions below keep them small.
"""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

Attributes = Mapping[str, object]

COMPARISONS = frozenset({"==", "!=", "<", "<=", "signed<", "signed<="})
PRODUCTS = frozenset({"*", "signed*"})


class Word:
    width: int
    operands: tuple["Word", ...] = ()


class Constant(Word):
    def __init__(self, value: int, width: int) -> None:
        self.value, self.width = value & ((1 << width) - 1), width


class State(Constant):
    """A value of an enumeration, or a state of a machine."""

    def __init__(self, value: int, width: int, name: str) -> None:
        super().__init__(value, width)
        self.name = name


class Net(Word):
    """A wire, a register or a port: all of a `signal`, or one `field` of it. `states` name its values."""

    def __init__(
        self,
        signal: str,
        width: int,
        initial: int = 0,
        attributes: Attributes | None = None,
        field: str = "",
        states: Mapping[int, str] | None = None,
    ) -> None:
        self.signal, self.field, self.width = signal, field, width
        self.attributes, self.states = dict(attributes or {}), states or {}
        self.initial = state_of(self, initial & ((1 << width) - 1))

    @property
    def name(self) -> str:
        """A wish: each module gives the net a legal one."""
        return self.signal + self.field


class Slice(Word):
    def __init__(self, whole: Word, start: int, width: int) -> None:
        self.whole, self.start, self.width, self.operands = whole, start, width, (whole,)


class Concat(Word):
    """Its operands side by side, lowest first."""

    def __init__(self, parts: Sequence[Word]) -> None:
        self.operands = tuple(parts)
        *self.starts, self.width = accumulate((part.width for part in parts), initial=0)


class Repeat(Word):
    def __init__(self, bit: Word, width: int) -> None:
        self.bit, self.width, self.operands = bit, width, (bit,)


class Mux(Word):
    def __init__(self, condition: Word, then: Word, otherwise: Word) -> None:
        self.condition, self.then, self.otherwise = self.operands = condition, then, otherwise
        self.width = then.width


class Table(Word):
    """The row whose key equals `test`, or else `default`."""

    def __init__(self, test: Word, rows: Mapping[int, Word], default: Word) -> None:
        self.test, self.rows, self.default, self.width = test, rows, default, default.width
        self.keys = [state_of(test, key) for key in rows]
        self.operands = (test, *dict.fromkeys([*rows.values(), default]))

    def arms(self) -> list[tuple[list[Constant], Word]]:
        """The rows, with those of one value together."""
        arms: dict[Hashable, tuple[list[Constant], Word]] = {}
        for key, word in zip(self.keys, self.rows.values(), strict=True):
            arms.setdefault(identity(word), ([], word))[0].append(key)
        return list(arms.values())


class Operator(Word):
    """One of & | ^ ~ + - / % << >> signed>> parity, a comparison or a product."""

    def __init__(self, operator: str, width: int, *operands: Word) -> None:
        self.operator, self.width, self.operands = operator, width, operands


@dataclass(frozen=True)
class MemoryWrite:
    clock: Net
    enable: Word
    address: Word
    start: int
    data: Word


@dataclass(eq=False)
class Memory:
    name: str
    width: int
    contents: Sequence[int]
    attributes: Attributes
    writes: list[MemoryWrite] = field(default_factory=list)


class MemoryRead(Word):
    def __init__(self, memory: Memory, address: Word) -> None:
        self.memory, self.address, self.width, self.operands = memory, address, memory.width, (address,)


def identity(word: Word) -> Hashable:
    """What plainly equal words have in common."""
    if isinstance(word, Slice):
        return word.whole, word.start, word.width
    return (word.value, word.width) if isinstance(word, Constant) else word


def same(a: Word, b: Word) -> bool:
    return a is b or identity(a) == identity(b)


def state_of(word: Word, value: int) -> Constant:
    """A value of a word, by its name if it has one."""
    name = word.states.get(value) if isinstance(word, Net) else None
    return State(value, word.width, name) if name else Constant(value, word.width)


def cut(word: Word, start: int, width: int) -> Word:
    """`width` bits of a word, from bit `start` up."""
    if width == word.width:
        return word
    if width == 0:
        return Constant(0, 0)
    if isinstance(word, Constant):
        return Constant(word.value >> start, width)
    if isinstance(word, Slice):
        return Slice(word.whole, word.start + start, width)
    if isinstance(word, Repeat):
        return repeat(word.bit, width)
    if isinstance(word, Concat):
        parts, stop = [], start + width
        for index in range(bisect_right(word.starts, start) - 1, bisect_right(word.starts, stop - 1)):
            part, base = word.operands[index], word.starts[index]
            low = max(start - base, 0)
            parts.append(cut(part, low, min(stop - base, part.width) - low))
        return concat(parts)
    return Slice(word, start, width)


def with_operands(word: Word, operands: Sequence[Word]) -> Word:
    """A word like this one, of other operands."""
    match word:
        case Slice():
            return cut(operands[0], word.start, word.width)
        case Concat():
            return concat(operands)
        case Repeat():
            return repeat(operands[0], word.width)
        case Mux():
            return mux(*operands)
        case Table():
            new = dict(zip(word.operands[1:], operands[1:], strict=True))
            return table(operands[0], {key: new[row] for key, row in word.rows.items()}, new[word.default])
        case Operator():
            return Operator(word.operator, word.width, *operands)
        case MemoryRead():
            return MemoryRead(word.memory, operands[0])
    raise TypeError(word)


def concat(parts: Iterable[Word]) -> Word:
    joined: list[Word] = []
    for part in parts:
        if joined and part.width and (both := _join(joined[-1], part)):
            joined[-1] = both
        elif part.width:
            joined.append(part)
    return Concat(joined) if len(joined) > 1 else joined[0] if joined else Constant(0, 0)


def _join(low: Word, high: Word) -> Word | None:
    width = low.width + high.width
    if isinstance(low, Constant) and isinstance(high, Constant):
        return Constant(low.value | high.value << low.width, width)
    if isinstance(low, Slice) and same(high, Slice(low.whole, low.start + low.width, high.width)):
        return cut(low.whole, low.start, width)
    low_bit, high_bit = (word.bit if isinstance(word, Repeat) else word for word in (low, high))
    return Repeat(low_bit, width) if low_bit.width == 1 and same(low_bit, high_bit) else None


def repeat(bit: Word, count: int) -> Word:
    if isinstance(bit, Constant):
        return Constant(-bit.value, count)
    return bit if count == 1 else Repeat(bit, count)


def resize(word: Word, width: int, signed: bool = False) -> Word:
    if width <= word.width:
        return cut(word, 0, width)
    fill = cut(word, word.width - 1, 1) if signed else Constant(0, 1)
    return concat([word, repeat(fill, width - word.width)])


def mux(condition: Word, then: Word, otherwise: Word) -> Word:
    if isinstance(condition, Constant):
        return then if condition.value else otherwise
    if same(then, otherwise):
        return then
    if same(then, Constant(1, 1)) and same(otherwise, Constant(0, 1)) and not isinstance(then, State):
        return condition
    return Mux(condition, then, otherwise)


def table(test: Word, rows: Mapping[int, Word], default: Word) -> Word:
    if isinstance(test, Constant):
        return rows.get(test.value, default)
    rows = {key: word for key, word in sorted(rows.items()) if key >> test.width == 0}
    if len(rows) == 1 << test.width:
        default = rows[max(rows)]
    rows = {key: word for key, word in rows.items() if not same(word, default)}
    if len(rows) > 1:
        return Table(test, rows, default)
    for key, word in rows.items():
        return mux(equal(test, Constant(key, test.width)), word, default)
    return default


def invert(word: Word) -> Word:
    if isinstance(word, Constant):
        return Constant(~word.value, word.width)
    if isinstance(word, Operator) and word.operator == "~":
        return word.operands[0]
    if isinstance(word, Operator) and word.operator in ("==", "!="):
        return equal(word.operands[0], word.operands[1], holds=word.operator == "!=")
    return Operator("~", word.width, word)


_FOLD = {"&": int.__and__, "|": int.__or__, "^": int.__xor__, "+": int.__add__, "-": int.__sub__}


def combine(operator: str, a: Word, b: Word) -> Word:
    """One of & | ^ + -, modulo the operands' width."""
    if isinstance(a, Constant) and isinstance(b, Constant):
        return Constant(_FOLD[operator](a.value, b.value), a.width)
    if isinstance(a, Constant) and operator != "-":
        a, b = b, a
    if isinstance(b, Constant) and b.value == 0:
        return b if operator == "&" else a
    if operator in "&|" and same(b, Constant(-1, b.width)):
        return a if operator == "&" else b
    return Operator("^" if a.width == 1 and operator in "+-" else operator, a.width, a, b)


def equal(a: Word, b: Word, *, holds: bool = True) -> Word:
    """Whether a equals b, or with `holds` false whether it does not."""
    if isinstance(a, Constant) and isinstance(b, Constant):
        return Constant((a.value == b.value) == holds, 1)
    if isinstance(b, Constant):
        b = state_of(a, b.value)
    if a.width == 1 and isinstance(b, Constant) and not isinstance(b, State):
        return a if b.value == holds else invert(a)
    return Operator("==" if holds else "!=", 1, a, b)


def below(a: Word, b: Word, *, or_equal: bool, signed: bool) -> Word:
    if not signed:
        # Linters object to a comparison that the widths alone decide.
        (a_least, a_most), (b_least, b_most) = (
            (word.value, word.value) if isinstance(word, Constant) else (0, (1 << word.width) - 1)
            for word in (a, b)
        )
        if a_most < b_least + or_equal or a_least >= b_most + or_equal:
            return Constant(a_most < b_least + or_equal, 1)
    operator = ("signed" if signed else "") + ("<=" if or_equal else "<")
    return Operator(operator, 1, *(resize(word, max(word.width, 2), signed) for word in (a, b)))
