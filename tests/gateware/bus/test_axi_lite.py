"""The emitted AXI-Lite slave under cocotbext-axi, in Icarus. The cases are in axi_lite_bench.py."""

from pathlib import Path

from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.export import verilog
from pairsmith.gateware.bus.axi_lite import AxiLiteCore
from pairsmith.gateware.bus.registers import core_fingerprint, register_map


class Digest(wiring.Component):
    """Answers a request, 127 cycles on, with the xor of its elements and their number, also as the status."""

    s_axis_tdata: In(80)
    s_axis_tvalid: In(1)
    s_axis_tready: Out(1)
    s_axis_tlast: In(1)
    m_axis_tdata: Out(80)
    m_axis_tvalid: Out(1)
    m_axis_tready: In(1)
    m_axis_tlast: Out(1)
    m_axis_tuser: Out(3)

    def elaborate(self, platform):
        m = Module()
        total, count, age = Signal(80), Signal(8), Signal(7)
        m.d.comb += [
            self.s_axis_tready.eq(age == 0),
            self.m_axis_tvalid.eq(age.all()),
            self.m_axis_tdata.eq(Mux(self.m_axis_tlast, count, total)),
            self.m_axis_tuser.eq(count),
        ]
        with m.If(self.s_axis_tvalid & self.s_axis_tready):
            m.d.sync += [total.eq(total ^ self.s_axis_tdata), count.eq(count + 1), age.eq(self.s_axis_tlast)]
        with m.Elif(age.any() & ~age.all()):
            m.d.sync += age.eq(age + 1)
        with m.Elif(self.m_axis_tvalid & self.m_axis_tready):
            m.d.sync += self.m_axis_tlast.eq(~self.m_axis_tlast)
            with m.If(self.m_axis_tlast):
                m.d.sync += [total.eq(0), count.eq(0), age.eq(0)]
        return m


def test_bus_under_random_stalls(tmp_path, monkeypatch):
    files = verilog.emit(AxiLiteCore(Digest(), register_map(80, 0xC0FFEE), wipes=True), "slave")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(Path(__file__).parent)
    runner = get_runner("icarus")
    sources = [tmp_path / name for name in files]
    runner.build(sources=sources, hdl_toplevel="slave", build_dir=tmp_path, timescale=("1ns", "1ps"))
    results = runner.test("axi_lite_bench", "slave", test_dir=tmp_path, seed=1)
    assert get_results(results) == (22, 0)


def test_the_fingerprint_tells_curves_and_options_apart_but_not_names():
    bn254 = load_curve("bn254")
    usual = {"curve": bn254, "pairing": "optimal-ate", "checks": "full", "exact": False}
    renamed = curve_from_keys(bn254.keys() | {"name": "other"})
    assert core_fingerprint(**usual | {"curve": renamed}) == core_fingerprint(**usual)
    for key, value in {
        "curve": load_curve("bn258"),
        "pairing": "ate",
        "checks": "curve",
        "exact": True,
    }.items():
        assert core_fingerprint(**usual | {key: value}) != core_fingerprint(**usual)
