"""State of which each context has its own."""

from collections.abc import Mapping
from itertools import pairwise

from amaranth import Module, Signal
from amaranth.lib import data


class Ring:
    """A register for each context. Without `initial` values they have no reset, which has too far to go."""

    def __init__(
        self,
        m: Module,
        name: str,
        fields: Mapping[str, object],
        contexts: int,
        initial: Mapping[str, int] | None = None,
    ) -> None:
        layout = data.StructLayout(fields)
        places = [
            Signal(layout, name=f"{name}_{i}", init=initial, reset_less=not initial) for i in range(contexts)
        ]
        # The others would become shift registers in LUTs, which are slow to enter and to leave.
        for place in (places[0], *places[-2:]) if contexts > 2 and not initial else ():
            place.as_value().attrs["keep"] = 1
        self.now, self.next = places[-1], Signal(layout, name=f"next_{name}")
        self.upcoming = places[-2] if places[1:] else None
        m.d.comb += self.next.eq(self.now)
        m.d.sync += [later.eq(earlier) for earlier, later in pairwise([self.next, *places])]
