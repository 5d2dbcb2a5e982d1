"""State of which each context has its own."""

from collections.abc import Mapping
from itertools import pairwise

from amaranth import Module, Signal
from amaranth.lib import data


class ContextRing:
    """A register for each context, in a ring that moves on with every cycle.

    `now` is that of the context whose turn it is, and `next` what it will be on that context's next turn: the
    same, unless it is assigned. `upcoming` is that of the next cycle's context, where there are several.
    Without `initial` values the registers have no reset, which has too far to go.
    """

    def __init__(
        self,
        m: Module,
        name: str,
        fields: Mapping[str, object],
        contexts: int,
        initial: Mapping[str, int] | None = None,
    ) -> None:
        layout = data.StructLayout(fields)
        names = [*(f"{name}_ahead_{cycles}" for cycles in range(contexts - 1, 0, -1)), name]
        places = [Signal(layout, name=each, init=initial, reset_less=not initial) for each in names]
        # The others would become shift registers in LUTs, which are slow to enter and to leave.
        for place in (places[0], *places[-2:]) if contexts > 2 and not initial else ():
            place.as_value().attrs["keep"] = 1
        self.now, self.next = places[-1], Signal(layout, name=f"next_{name}")
        self.upcoming = places[-2] if places[1:] else None
        m.d.comb += self.next.eq(self.now)
        m.d.sync += [later.eq(earlier) for earlier, later in pairwise([self.next, *places])]
