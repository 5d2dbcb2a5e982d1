"""Amaranth's values as words.

This reads Amaranth's syntax tree, not its netlist, which is a list of single bits: that is slow on words
of hundreds of bits, and has lost the signals that make the output readable.
"""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Any

from amaranth.hdl import _ast as ast

from pairsmith.export.netlist.selection import Selection
from pairsmith.export.netlist.words import (
    COMPARISONS,
    Concat,
    Constant,
    Operator,
    Word,
    below,
    combine,
    concat,
    cut,
    equal,
    invert,
    mux,
    resize,
)

Shape = tuple[int, bool]
"""A width, and whether the value is signed."""

_ONE_LUT_OF_CHOICES = 4
_WIDEST_ROW = 32


class Values:
    """Converts the values of one module. `note` each of them before asking for any `word`."""

    def __init__(self, net_of: Callable[[Any], Word]) -> None:
        self._net_of = net_of
        self._shapes: dict[int, Shape] = {}
        self._repeated: dict[int, Word | None] = {}

    def note(self, value: Any) -> Shape:
        """Count a use of a value. Amaranth works a shape out afresh on each call, so keep it too."""
        if id(value) in self._shapes:
            self._repeated.setdefault(id(value), None)
            return self._shapes[id(value)]
        kind = type(value)
        if kind is ast.Operator:
            shape = _result_shape(value.operator, *map(self.note, value.operands))
        elif kind is ast.Slice:
            self.note(value.value)
            shape = value.stop - value.start, False
        elif kind is ast.Concat:
            shape = sum([self.note(part)[0] for part in value.parts]), False
        elif kind is ast.Part:
            self.note(value.value)
            self.note(value.offset)
            shape = value.width, False
        elif kind is ast.SwitchValue:
            self.note(value.test)
            shape = _common_shape(*(self.note(case) for _, case in value.cases))
        else:
            shape = len(value), value.shape().signed
        self._shapes[id(value)] = shape
        return shape

    def width(self, value: Any) -> int:
        return self._shapes[id(value)][0]

    def word(self, value: Any, width: int | None = None) -> Word:
        """A value, cut or extended to `width`. Bits that nothing asks for are not computed."""
        natural, signed = self._shapes[id(value)]
        width = natural if width is None else width
        if width == 0 or natural == 0:
            return Constant(0, width)
        is_repeated = id(value) in self._repeated
        bits = natural if is_repeated else min(width, natural)
        word = self._repeated.get(id(value)) or cut(self._convert(value, bits), 0, bits)
        if is_repeated:
            self._repeated[id(value)] = word
        return resize(word, width, signed)

    def _convert(self, value: Any, width: int) -> Word:
        """At least the low `width` bits of a value."""
        kind = type(value)
        if kind is ast.Operator:
            convert = self._unary if len(value.operands) == 1 else self._binary
            return convert(value.operator, width, *value.operands)
        if kind is ast.Slice:
            return cut(self.word(value.value, value.start + width), value.start, width)
        if kind is ast.Const:
            return Constant(value.value, width)
        if kind is ast.Concat:
            return concat([self.word(part) for part in value.parts])
        if kind is ast.SwitchValue:
            return self._switch(value, width)
        if kind is ast.Part:
            return self._part(value, width)
        return self._net_of(value)

    def _unary(self, operator: str, width: int, a: Any) -> Word:
        if operator in ("u", "s", "+"):
            return self.word(a, width)
        if operator == "~":
            return invert(self.word(a, width))
        if operator == "-":
            return combine("-", Constant(0, width), self.word(a, width))
        word = self.word(a)
        if operator == "r^":
            return Operator("parity", 1, word) if word.width > 1 else resize(word, 1)
        if operator != "r&" and isinstance(word, Concat) and all(map(_is_comparison, word.operands)):
            return reduce(partial(combine, "|"), word.operands)
        every = operator == "r&"
        return equal(word, Constant(-every, word.width), holds=every)

    def _binary(self, operator: str, width: int, a: Any, b: Any) -> Word:
        if operator in ("&", "|", "^"):
            return combine(operator, self.word(a, width), self.word(b, width))
        if operator in ("+", "-"):
            return combine(operator, self._term(a, width), self._term(b, width))
        if operator == "*":
            return self._product(width, a, b)
        if operator in ("<<", ">>"):
            return self._shift(operator, width, a, self.word(b))
        common, signed = _common_shape(self._shapes[id(a)], self._shapes[id(b)])
        if operator in ("//", "%"):
            if signed:
                raise NotImplementedError("signed division cannot be exported")
            x, y, zero = self.word(a, common + 1), self.word(b, common + 1), Constant(0, common + 1)
            return mux(equal(y, zero), zero, Operator(operator[0], common + 1, x, y))
        if operator in ("==", "!=") and not signed and type(b) is ast.Const:
            # A signal that is not widened keeps the names of its values.
            common = max(self.width(a), b.value.bit_length())
        x, y = self.word(a, common), self.word(b, common)
        if operator in ("==", "!="):
            return equal(x, y, holds=operator == "==")
        return below(*((x, y) if "<" in operator else (y, x)), or_equal="=" in operator, signed=signed)

    def _term(self, value: Any, width: int) -> Word:
        """A sum within a sum takes the outer width, so that synthesis sees one sum of many terms."""
        is_sum = type(value) is ast.Operator and value.operator in ("+", "-") and len(value.operands) == 2
        if is_sum and id(value) not in self._repeated:
            return self._binary(value.operator, width, *value.operands)
        return self.word(value, width)

    def _product(self, width: int, a: Any, b: Any) -> Word:
        """The factors keep their own widths, which is how synthesis finds the size of a DSP."""
        if width == 1:
            return combine("&", self.word(a, 1), self.word(b, 1))
        shapes = self._shapes[id(a)], self._shapes[id(b)]
        signed = shapes[0][1] or shapes[1][1]
        x, y = (
            self.word(factor, min(width, max(2, bits + (signed and not has_sign))))
            for factor, (bits, has_sign) in zip((a, b), shapes, strict=True)
        )
        return Operator("signed*" if signed else "*", width, x, y)

    def _shift(self, operator: str, width: int, value: Any, distance: Word) -> Word:
        natural, signed = self._shapes[id(value)]
        if isinstance(distance, Constant) and operator == "<<":
            zeros = min(distance.value, width)
            return concat([Constant(0, zeros), self.word(value, width - zeros)])
        if isinstance(distance, Constant):
            start = min(distance.value, natural)
            return cut(self.word(value, start + width), start, width)
        word = self.word(value, max(2, width, natural * (operator == ">>")))
        operator = "signed>>" if signed and operator == ">>" else operator
        return Operator(operator, word.width, word, resize(distance, max(2, distance.width)))

    def _switch(self, value: Any, width: int) -> Word:
        test, cases = self.word(value.test), [patterns for patterns, _ in value.cases]
        words = [self.word(case, width) for _, case in value.cases]
        if cases == [("0" * test.width,), None]:
            return mux(equal(test, Constant(0, test.width), holds=False), words[1], words[0])
        return Selection(test, cases).pick(words, Constant(0, width), as_table=_suits_a_table(words))

    def _part(self, value: Any, width: int) -> Word:
        offset = self.word(value.offset)
        if value.stride == 1:
            return self._shift(">>", width, value.value, offset)
        natural = self.width(value.value)
        whole = self.word(value.value, natural + width)
        cases = word_cases(natural, value.stride, offset.width)
        words = [cut(whole, index * value.stride, width) for index in range(len(cases))]
        return Selection(offset, cases).pick(
            words, cut(whole, natural, width), as_table=_suits_a_table(words)
        )


def word_cases(width: int, stride: int, offset_bits: int) -> list[tuple[str, ...]]:
    """A case for each offset that begins inside a value."""
    count = min(-(-width // stride), 1 << offset_bits)
    return [(f"{index:0{offset_bits}b}"[:offset_bits],) for index in range(count)]


def _suits_a_table(words: Sequence[Word]) -> bool:
    """Constants do, and so do many narrow words. The rest are multiplexers of the datapath."""
    if len(words) > _ONE_LUT_OF_CHOICES and words[0].width <= _WIDEST_ROW:
        return True
    return all(isinstance(word, Constant) for word in words)


def _is_comparison(word: Word) -> bool:
    return isinstance(word, Operator) and word.operator in COMPARISONS


def _common_shape(*shapes: Shape) -> Shape:
    signed = any(has_sign for _, has_sign in shapes)
    return max((width + (signed and not has_sign) for width, has_sign in shapes), default=0), signed


def _result_shape(operator: str, a: Shape, b: Shape | None = None) -> Shape:
    if b is None:
        shapes = {"~": a, "+": a, "-": (a[0] + 1, True), "u": (a[0], False), "s": (a[0], True)}
        return shapes.get(operator, (1, False))
    if operator in ("&", "|", "^"):
        return a if a == b else _common_shape(a, b)
    if operator in ("+", "-"):
        width, signed = _common_shape(a, b)
        return width + 1, signed or operator == "-"
    if operator == "<<":
        return a[0] + (1 << b[0]) - 1, a[1]
    signed = a[1] or b[1]
    shapes = {"*": (a[0] + b[0], signed), "//": (a[0] + b[1], signed), "%": b, ">>": a}
    return shapes.get(operator, (1, False))
