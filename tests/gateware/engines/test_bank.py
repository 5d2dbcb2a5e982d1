"""The emitted bank of engines under cocotbext-axi, in Icarus. The cases are in bank_bench.py."""

import json
from pathlib import Path

import pytest
from amaranth import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from pairsmith.export import verilog
from pairsmith.gateware.beat import beat_stream
from pairsmith.gateware.engines import EngineBank
from pairsmith.gateware.stream_ports import StreamPorts

BITS = 56
ALWAYS = ["replies_stay_in_order_under_stalls", "a_reset_leaves_nothing_behind"]
BUFFERED = ["a_long_request_holds_up_no_other_engine", "no_trace_stays_of_what_was_asked_or_how_often"]


class Summing(wiring.Component):
    """Works on a beat for as many cycles as its low byte says. The reply counts down to the beats' sum."""

    input: In(beat_stream(BITS))
    length: In(8)
    output: Out(beat_stream(BITS))

    def elaborate(self, platform):
        m = Module()
        total, work, left = Signal(BITS), Signal(8), Signal(8)
        beat, reply = self.input.payload, self.output.payload
        m.d.comb += [self.input.ready.eq((work == 0) & (left == 0)), self.output.valid.eq(left.any())]
        m.d.comb += [reply.data.eq(total + left), reply.last.eq(left == 1)]
        with m.If(work.any()):
            m.d.sync += work.eq(work - 1)
            m.d.comb += self.output.valid.eq(0)
        with m.Elif(self.input.valid & self.input.ready):
            m.d.sync += [total.eq(total + beat.data), work.eq(beat.data), left.eq(self.length * beat.last)]
        with m.Elif(self.output.valid & self.output.ready):
            m.d.sync += [left.eq(left - 1), total.eq(total * ~reply.last)]
        return m


class Engine(StreamPorts):
    """The code of a request is the length of its reply."""

    def __init__(self, wipe_cycles):
        super().__init__(Summing(), BITS, wipe_cycles, {"s_axis_tuser": In(8)})

    def _frame_requests(self, m):
        request = self.inner.input
        beat = self._request_register(m, request.ready, self.s_axis_tuser)
        m.d.comb += [request.valid.eq(beat.valid), self.inner.length.eq(beat.sideband)]
        m.d.comb += [request.payload.data.eq(beat.data), request.payload.last.eq(beat.last)]


@pytest.mark.parametrize(
    ("count", "contexts", "wipe_cycles", "resets", "cases"),
    [
        (3, 1, 4, 1, ALWAYS + BUFFERED),
        (5, 1, None, 8, ALWAYS),
        (2, None, None, 8, ALWAYS),
        pytest.param(
            2, 1, 4, 4, [*ALWAYS, *BUFFERED, "nothing_is_lost_past_the_buffers"], marks=pytest.mark.slow
        ),
        pytest.param(17, 1, None, 40, [*ALWAYS, "nothing_is_lost_past_the_buffers"], marks=pytest.mark.slow),
        pytest.param(
            6, None, None, 40, [*ALWAYS, "nothing_is_lost_past_the_buffers"], marks=pytest.mark.slow
        ),
    ],
)
def test_bank(count, contexts, wipe_cycles, resets, cases, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    bank = EngineBank(Engine(wipe_cycles), count, contexts, wipe_cycles)
    sources = verilog.emit(bank, "top")
    for name, text in sources.items():
        (tmp_path / name).write_text(text)
    runner = get_runner("icarus")
    runner.build(sources=[tmp_path / name for name in sources], hdl_toplevel="top", build_dir=tmp_path)
    job = json.dumps({"count": count, "wipe_cycles": bank.wipe_cycles, "resets": resets})
    results = runner.test(
        "bank_bench", "top", testcase=cases, test_dir=tmp_path, extra_env={"JOB": job}, seed=count
    )
    assert get_results(results) == (len(cases), 0)
