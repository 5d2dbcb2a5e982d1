"""Stages of a core, one after the other."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from amaranth import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.beat import beat_stream


class Series(wiring.Component):
    """Joins the stages of a core, each one's output to the next one's input.

    Members
    -------
    input : In(beat_stream)
        Requests, for the first stage.
    output : Out(beat_stream)
        Replies, from the last stage.
    """

    latency = "That of its stages: it adds no register."

    def __init__(self, stages: Mapping[str, Any], data_bits: int) -> None:
        self._stages = stages
        super().__init__({"input": In(beat_stream(data_bits)), "output": Out(beat_stream(data_bits))})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        for name, stage in self._stages.items():
            m.submodules[name] = stage
        stages = list(self._stages.values())
        wiring.connect(m, wiring.flipped(self.input), stages[0].input)
        for earlier, later in pairwise(stages):
            wiring.connect(m, earlier.output, later.input)
        wiring.connect(m, stages[-1].output, wiring.flipped(self.output))
        return m
