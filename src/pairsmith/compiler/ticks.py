"""Sets of ticks, each held as the bits of one integer: bit t is set if tick t is in the set.

So `a | b` is a union, `a & b` an intersection, and `a >> n` counts the same ticks from n ticks later. The
scheduler asks millions of times when a resource is free, and an integer answers for every tick at once.
"""

TickSet = int
NO_TICKS: TickSet = 0


def tick_range(first: int, count: int) -> TickSet:
    """`count` ticks in a row."""
    return ((1 << count) - 1) << first


def first_free_tick(taken: TickSet) -> int:
    """The lowest tick that is not in the set. Adding one carries as far as its bit."""
    return (~taken & (taken + 1)).bit_length() - 1


def tick_after_last(taken: TickSet) -> int:
    """The tick from which all are free."""
    return taken.bit_length()


def clashing_starts(taken: TickSet, count: int) -> TickSet:
    """The ticks from which `count` in a row would meet a taken one. Each pass doubles the reach."""
    covered = 1
    while covered < count:
        shift = min(covered, count - covered)
        taken |= taken >> shift
        covered += shift
    return taken
