"""Products by a constant, as sums of shifted odd multiples."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cache

from pairsmith.gateware.arithmetic.adders import Summand, total
from pairsmith.gateware.arithmetic.bits import lowest_bit
from pairsmith.gateware.arithmetic.heap import BitHeap
from pairsmith.gateware.arithmetic.net import ZERO, Net
from pairsmith.gateware.arithmetic.pipeliner import Pipeliner

WINDOWS = range(2, 8)
_LIMB_FANOUT = 24


@cache
def signed_digits(value: int, window: int = 2) -> tuple[tuple[int, int], ...]:
    """The places and the odd digits, each below 2^(window-1) in size, of the windowed non-adjacent form."""
    digits, place = [], 0
    while value:
        zeros = lowest_bit(value)
        value, place = value >> zeros, place + zeros
        half = 1 << window - 1
        # The residue of least size, which leaves a whole window of zeros above it.
        digit = (value + half) % (2 * half) - half if window > 2 else 2 - value % 4
        digits.append((place, digit))
        value -= digit
    return tuple(digits)


def shifted_copies(net: Net, factor: int) -> Iterator[Summand]:
    """The fewest shifted copies whose sum is this multiple."""
    return (Summand(net.shifted(place), digit < 0) for place, digit in signed_digits(factor))


class Multiples:
    """The multiples of one net. Each odd one takes one adder more than those already made."""

    def __init__(self, pipe: Pipeliner, net: Net, wanted: Container[int] = (), name: str = "times") -> None:
        self._pipe, self._wanted, self._name = pipe, wanted, name
        self._made = {1: net}

    def __getitem__(self, factor: int) -> Net:
        """For a positive factor."""
        if factor not in self._made:
            self._made[factor] = self[factor // 2].shifted(1) if factor % 2 == 0 else self._odd(factor)
        return self._made[factor]

    def summand(self, factor: int) -> Summand:
        return Summand(self[abs(factor)] if factor else ZERO, factor < 0)

    def _odd(self, factor: int) -> Net:
        net, top = self[1], factor.bit_length()
        excess, lack = factor - (1 << top - 1), (1 << top) - factor
        # Synthesis would make a difference from the LUTs of the same sum, with an inverter after each.
        if len(signed_digits(excess)) <= len(signed_digits(lack)) or (1 << top) + lack in self._wanted:
            terms = [Summand(self[excess]), Summand(net.shifted(top - 1))]
        else:
            terms = [Summand(net.shifted(top)), Summand(self[lack], True)]
        return total(self._pipe, f"{self._name}_{factor}", terms, net.span * factor)


def widest_limb(pipe: Pipeliner) -> int:
    """The widest of which a multiple takes one cycle, with a bit to spare for a carry."""
    return pipe.widest(2, _LIMB_FANOUT) - WINDOWS[-1]


def constant_product(pipe: Pipeliner, limbs: Sequence[Net], factor: int, start: int, end: int) -> BitHeap:
    """The sum of `limbs` times `factor`, for a reader that wants only about bits start..end of it."""
    heap = BitHeap()
    for index, limb in enumerate(limbs):
        shift, group = limb.start, pipe.group(f"limb_{index}", f"the odd multiples of limb {index}")
        form = _cheapest_form(factor, limb.width - shift, start - shift, end - shift)
        wanted = (digit for place, digit in form if start - limb.width - WINDOWS[-1] < place < end - shift)
        readers = Counter(map(abs, wanted))
        limb.load(min(4 * len(readers), _LIMB_FANOUT))
        multiples = Multiples(group, limb.above(shift), readers)
        # Each reader is a full adder, with two LUTs.
        sizes = {abs(digit): 2 * readers[abs(digit)] for _, digit in form}
        nets = {size: group.copy(f"x{size}", multiples[size], loads) for size, loads in sizes.items()}
        for place, digit in form:
            heap.add(nets[abs(digit)], shift + place, digit < 0)
    return heap


def _cheapest_form(factor: int, bits: int, start: int, end: int) -> Sequence[tuple[int, int]]:
    def luts(form: Sequence[tuple[int, int]]) -> int:
        kept = [
            (abs(digit), overlap)
            for place, digit in form
            if (overlap := min(place + bits + digit.bit_length(), end) - max(place, start)) > 0
        ]
        return sum(overlap for _, overlap in kept) + bits * len({size for size, _ in kept} - {1})

    return min((signed_digits(factor, window) for window in WINDOWS), key=luts)
