"""Sends each request to its engine."""

from amaranth import Module, Mux, Signal
from amaranth.lib import data, stream, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.delay import cut
from pairsmith.gateware.engines.fork import Fork
from pairsmith.gateware.engines.tree import levels, siblings


class Dispatcher(wiring.Component):
    """Sends each request to the engine that was chosen for it, through a tree of registers, and notes which
    that was.

    The latency is that of a first beat, which waits one of those cycles in `input`.

    Members
    -------
    input : In(requests)
        The requests' beats.
    choices : In(numbers)
        The number of the engine for the next request.
    outputs : Out(requests).array(count)
        The requests of each engine.
    order : Out(numbers)
        For each request, the number of its engine. Zero between them.
    """

    def __init__(self, requests: stream.Signature, count: int) -> None:
        self.latency = 1 + levels(count)
        numbers = stream.Signature(range(count))
        super().__init__(
            {
                "input": In(requests),
                "choices": In(numbers),
                "outputs": Out(requests).array(count),
                "order": Out(numbers),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, root = self.input, self._forks(m)
        target = Signal.like(self.choices.payload)
        has_target = Signal()
        m.d.comb += [
            root.payload.beat.eq(source.payload),
            root.payload.engine.eq(target),
            root.valid.eq(source.valid & has_target),
            source.ready.eq(root.ready & has_target),
            self.choices.ready.eq(source.valid & ~has_target & self.order.ready),
        ]
        begins = cut(m, "begins", self.choices.valid & self.choices.ready)
        ends = cut(m, "ends", source.valid & source.ready & source.payload.last)
        m.d.sync += has_target.eq(begins | has_target & ~ends)
        with m.If(~has_target):
            m.d.sync += target.eq(self.choices.payload)
        # The last note was written two cycles ago or more, so READY is not out of date, and stays.
        m.d.sync += self.order.valid.eq(begins)
        m.d.comb += self.order.payload.eq(Mux(self.order.valid, target, 0))
        return m

    def _forks(self, m: Module) -> stream.Interface:
        """The input of a tree that takes each beat to the engine whose number comes with it."""
        layout = {"beat": self.input.payload.shape(), "engine": self.choices.payload.shape()}
        addressed = stream.Signature(data.StructLayout(layout))
        level = list(self.outputs)
        for height in range(levels(len(self.outputs))):
            parents = []
            for place, children in enumerate(siblings(level)):
                m.submodules[f"fork_{height}_{place}"] = fork = Fork(addressed, len(children), height)
                for branch, child in zip(fork.outputs, children, strict=True):
                    m.d.comb += [child.valid.eq(branch.valid), branch.ready.eq(child.ready)]
                    m.d.comb += child.payload.eq(branch.payload if height else branch.payload.beat)
                parents.append(fork.input)
            level = parents
        return level[0]
