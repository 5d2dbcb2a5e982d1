"""The emitted AXI-Lite slave under cocotbext-axi, in Icarus. The cases are in *_bench.py."""

from pathlib import Path
from types import SimpleNamespace

import pytest
from amaranth import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.curves.verifier_keys import Groth16Key, VerifierKeys
from pairsmith.export import verilog
from pairsmith.gateware.bus.axi_lite import AxiLiteCore
from pairsmith.gateware.bus.crossing import Crossing
from pairsmith.gateware.bus.crossing_guard import CrossingGuard
from pairsmith.gateware.bus.registers import core_fingerprint, operations_fingerprint, register_map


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

    def element(self):
        return self.s_axis_tdata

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
            m.d.sync += [total.eq(total ^ self.element()), count.eq(count + 1), age.eq(self.s_axis_tlast)]
        with m.Elif(age.any() & ~age.all()):
            m.d.sync += age.eq(age + 1)
        with m.Elif(self.m_axis_tvalid & self.m_axis_tready):
            m.d.sync += self.m_axis_tlast.eq(~self.m_axis_tlast)
            with m.If(self.m_axis_tlast):
                m.d.sync += [total.eq(0), count.eq(0), age.eq(0)]
        return m


class CodedDigest(Digest):
    """The same, after an xor of each element with the code that came with it."""

    s_axis_tuser: In(8)

    def element(self):
        return self.s_axis_tdata ^ self.s_axis_tuser


def digest_on_its_own_clock():
    return CrossingGuard(Crossing(Digest()))


@pytest.mark.parametrize(
    ("core", "bench", "cases"),
    [
        (Digest, "axi_lite_bench", 22),
        (CodedDigest, "operation_bench", 4),
        (digest_on_its_own_clock, "two_clocks_bench", 16),
    ],
)
def test_bus_under_random_stalls(core, bench, cases, tmp_path, monkeypatch):
    registers = register_map(80, 0xC0FFEE, has_operations=core is CodedDigest)
    files = verilog.emit(AxiLiteCore(core(), registers, wipes=True), "slave")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(Path(__file__).parent)
    runner = get_runner("icarus")
    sources = [tmp_path / name for name in files]
    runner.build(sources=sources, hdl_toplevel="slave", build_dir=tmp_path, timescale=("1ns", "1ps"))
    results = runner.test(bench, "slave", test_dir=tmp_path, seed=1)
    assert get_results(results) == (cases, 0)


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


def test_with_operations_it_covers_codes_generators_maps_keys_and_programs():
    bls = load_curve("bls12-381")
    g1, g2 = bls.generators[:2], bls.generators[2:]

    def curve(**changes):
        conventions = {key: getattr(bls, key) for key in ("generators", "g1_isogeny", "g2_isogeny")}
        return SimpleNamespace(**conventions | changes)

    usual = {"of_core": 1, "curve": bls, "codes": {"a": 128, "b": 129}, "keys": VerifierKeys()}
    usual |= {"programs": ["one\ntwo\n"], "wipes": True}
    changes = [
        {},
        {"of_core": 2},
        {"codes": {"a": 129, "b": 128}},
        {"curve": curve(generators=(g1[0], bls.p - g1[1], *g2))},
        {"curve": curve(g1_isogeny=None)},
        {"curve": curve(g2_isogeny=None)},
        {"keys": VerifierKeys(kzg_setup=g2)},
        {"keys": VerifierKeys(groth16=Groth16Key(g1, g2, g2, g2, (g1,)))},
        {"programs": ["one\nthree\n"]},
        {"wipes": False},
    ]
    assert len({operations_fingerprint(**usual | change) for change in changes}) == len(changes)
    same = {"curve": curve(), "programs": ["one\r\ntwo\r\n"]}
    assert operations_fingerprint(**usual | same) == operations_fingerprint(**usual)
