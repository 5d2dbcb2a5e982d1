"""The emitted DMA wrapper under cocotbext-axi, in Icarus. The cases are in dma_bench.py."""

import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from amaranth import Cat, Module, Mux, Signal
from amaranth.lib import fifo, wiring
from amaranth.lib.wiring import In, Out
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from operation_cores import known_operations

import pairsmith
from pairsmith.export import verilog
from pairsmith.export.dma_bench import dma_layout
from pairsmith.gateware.bus.crossing import Crossing
from pairsmith.gateware.bus.dma import DmaCore
from pairsmith.gateware.bus.dma_layout import DmaLayout, DmaRequest, PacketFault
from pairsmith.status import Status

slow = pytest.mark.slow
PACKETS = ["packets_under_stalls", "null_words_are_skipped", "malformed_packets_and_the_recovery"]
RESETS = ["a_reset_at_any_moment"]
EITHER_RESET = [*RESETS, "a_reset_of_the_core_at_any_moment"]
SECRETS = ["a_verdict_takes_as_long_whatever_the_reply", "nothing_is_left"]


class Echo(wiring.Component):
    """Answers code 0 with a request's last two elements, and code 1 with its last. It holds 1,024 requests.

    A request of one element gets status 1, and one of three, four or five gets 2, 3 or 4.
    """

    def __init__(self, bits, has_codes):
        ports = {"s_axis_tdata": In(bits), "s_axis_tvalid": In(1), "s_axis_tready": Out(1)}
        ports |= {"s_axis_tlast": In(1)} | ({"s_axis_tuser": In(8)} if has_codes else {})
        ports |= {"m_axis_tdata": Out(bits), "m_axis_tvalid": Out(1), "m_axis_tready": In(1)}
        super().__init__(ports | {"m_axis_tlast": Out(1), "m_axis_tuser": Out(3)})

    def elaborate(self, platform):
        m = Module()
        bits, code = len(self.s_axis_tdata), getattr(self, "s_axis_tuser", 0)
        m.submodules.replies = replies = fifo.SyncFIFOBuffered(width=2 * bits + 4, depth=1025)
        before, seen, status, is_short, second = Signal(bits), Signal(8), Signal(3), Signal(), Signal()
        m.d.comb += [
            status.eq(Mux(code > 1, 5, Mux(seen == 0, 1, Mux((seen > 1) & (seen < 5), seen, 0)))),
            is_short.eq(code != 0),
            self.s_axis_tready.eq(replies.w_rdy),
            replies.w_en.eq(self.s_axis_tvalid & self.s_axis_tlast),
            replies.w_data.eq(Cat(status, is_short, before, self.s_axis_tdata)),
        ]
        with m.If(self.s_axis_tvalid & self.s_axis_tready):
            m.d.sync += [before.eq(self.s_axis_tdata), seen.eq(Mux(self.s_axis_tlast, 0, seen + 1))]
        with m.If(replies.r_rdy):
            m.d.comb += [self.m_axis_tvalid.eq(1), self.m_axis_tuser.eq(replies.r_data[:3])]
            m.d.comb += self.m_axis_tlast.eq(second | replies.r_data[3])
            with m.If(self.m_axis_tuser == 0):
                m.d.comb += self.m_axis_tdata.eq(replies.r_data[4:].word_select(self.m_axis_tlast, bits))
            with m.If(self.m_axis_tready):
                m.d.comb += replies.r_en.eq(self.m_axis_tlast)
                m.d.sync += second.eq(~self.m_axis_tlast)
        return m


def echo_cases(bits, has_codes):
    dice, top = random.Random(bits), 1 << bits - 1
    ends = [(1, 0), (1, 0), (0, 0), (0, 1), (1, 1), (top + 1, 0), (1, top), (1 << min(32, bits - 2), 0)]
    ends += [(dice.getrandbits(bits), dice.getrandbits(bits)) for _ in range(6)]
    cases = [(0, pair, 0, pair) for pair in ends]
    for length, status in {1: 1, 3: 2, 4: 3, 5: 4, 6: 0}.items():
        request = [*(dice.getrandbits(bits) for _ in range(4)), 1, 0][-length:]
        cases.append((0, request, status, request[-2:]))
    return cases + [(1, (top, verdict), 0, [verdict]) for verdict in (0, 1, 1) * has_codes]


@pytest.fixture
def simulate(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)

    def run(sources, top, layout, tests, **job):
        job |= {**vars(layout), "reply_elements": list(layout.reply_elements.items())}
        (tmp_path / "job.json").write_text(json.dumps(job))
        runner = get_runner("icarus")
        runner.build(sources=sources, hdl_toplevel=top, build_dir=tmp_path, timescale=("1ns", "1ps"))
        results = runner.test("dma_bench", top, test_dir=tmp_path, testcase=tests, seed=len(str(job)))
        assert get_results(results) == (len(tests), 0)

    return run


@pytest.mark.parametrize(
    ("bits", "data_bits", "has_codes", "core_period", "rounds", "tests"),
    [
        (64, 80, True, None, 6, PACKETS + RESETS + SECRETS),
        (32, 8, False, None, 4, PACKETS),
        (512, 64, True, None, 4, PACKETS),
        (128, 40, True, 3_700, 5, EITHER_RESET),
        pytest.param(64, 24, False, None, 1, ["many_requests_in_flight"], marks=slow),
        *(
            pytest.param(bits, data_bits, bits != 128, None, 30, PACKETS + RESETS + SECRETS, marks=slow)
            for bits, data_bits in {32: 384, 64: 32, 128: 200, 256: 16, 512: 88}.items()
        ),
        *(
            pytest.param(bits, 72, True, period, 30, PACKETS + EITHER_RESET, marks=slow)
            for bits, period in {32: 1_300, 64: 9_900, 256: 10_000, 512: 31_000}.items()
        ),
    ],
    ids=lambda value: f"{len(value)} tests" if isinstance(value, list) else None,
)
def test_around_a_stand_in(bits, data_bits, has_codes, core_period, rounds, tests, simulate, tmp_path):
    layout = DmaLayout(0xC0FFEE42, data_bits, {0: 2, 1: 0} if has_codes else {0: 2})
    core = Echo(data_bits, has_codes)
    files = verilog.emit(DmaCore(Crossing(core) if core_period else core, layout, bits, wipes=True), "dma")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    job = {"cases": echo_cases(data_bits, has_codes), "core_period": core_period, "rounds": rounds}
    job |= {"busy_cycles": 250, "patience": 20_000, "wipe_cycles": DmaCore.WIPE_CYCLES}
    simulate([tmp_path / name for name in files], "dma", layout, tests, **job)


def fingerprint_of(folder):
    """As a user would find it."""
    return int(re.search(r"fingerprint, `(0x\w+)`", (folder / "datasheet.md").read_text())[1], 16)


@slow
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("eta2-7a", {}),
        ("eta3-5m", {"cores": 3, "dma_bits": 256, "mhz": 200, "bus_mhz": 125}),
        ("bn-toy", {"cores": 2, "arch": "small", "checks": "none", "ops": ["g1-sum"], "bus_mhz": 100}),
    ],
)
def test_around_a_built_core(name, options, curve_file, known_answers, simulate, tmp_path):
    curve, folder = pairsmith.load_curve(curve_file(name)), tmp_path / "core"
    manifest = pairsmith.build(curve, folder, bus="dma", **options)
    if manifest.operations:
        code, listed = manifest.operations["g1-sum"].code, known_operations(name)[2]["g1-sum"]
        cases = [(code, request, status, reply) for _, request, status, reply in listed if len(request) < 9]
    else:
        beats = [(case["input"], case["eta"]) for case in known_answers(name)["cases"] if "eta" in case]
        cases = [(0, [int(x, 16) for x in given], 0, [int(x, 16) for x in due]) for given, due in beats]
        cases += [(0, request, Status.LENGTH, ()) for request in (cases[0][1][:3], cases[0][1] * 2)]
    period = manifest.bus_mhz and 2 * round(5_000 * manifest.bus_mhz / manifest.mhz)
    job = {"cases": cases, "core_period": period, "rounds": 2, "busy_cycles": 600}
    layout, sources = (
        dma_layout(manifest, curve, fingerprint_of(folder)),
        [folder / f for f in manifest.files],
    )
    tests = PACKETS + (EITHER_RESET if period else RESETS)
    simulate(sources, manifest.top, layout, tests, patience=20 * manifest.latency + 5_000, **job)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("eta2-7a", {"dma_bits": 512}),
        ("eta3-5m", {"hdl": "vhdl", "dma_bits": 32, "bus_mhz": 100}),
        pytest.param("eta2-7a", {"cores": 2, "bus_mhz": 900}, marks=slow),
        pytest.param("bn-toy", {"arch": "small", "ops": ["g1-sum"], "hdl": "vhdl"}, marks=slow),
    ],
)
def test_the_folders_own_bench(name, options, curve_file, tmp_path):
    manifest = pairsmith.build(curve_file(name), tmp_path, bus="dma", name="top", **options)
    is_vhdl = manifest.language == "vhdl"
    ports = (tmp_path / ("vivado/top_wrapper.vhd" if is_vhdl else "top.v")).read_text()
    assert all(f"axis:1.0 {side} TKEEP" in ports for side in ("s_axis", "m_axis"))
    script = re.findall(r"```sh\n(.*?)```", (tmp_path / "datasheet.md").read_text(), re.DOTALL)[-1]
    script += "ghdl -a --std=08 vivado/top_wrapper.vhd" * is_vhdl
    assert "PASS" in subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, text=True)


def test_the_bytes_of_a_packet():
    """Compiled programs depend on them, and every other test takes them from the layout."""
    layout = DmaLayout(0x11223344, 40, {0: 2, 9: 0})
    request = DmaRequest([0x0102030405], tag=0xABCD)
    assert layout.pack_request(request).hex(" ", 4) == "44332211 cdab0000 01000000 00000001 02030405"
    assert layout.pack_reply(request, 0, [1, 0]).hex(" ", 4) == "cdab00a0 00000000 00000001 00000000 00000000"
    assert layout.pack_reply(request, 3, [0, 0]).hex() == "cdab0083"
    asking, check = DmaRequest([1], verdict=True), DmaRequest([1], code=9)
    assert layout.pack_request(asking)[4:8].hex() == "00000001"
    assert [layout.pack_reply(asking, 0, reply).hex() for reply in ([1, 0], [1, 1])] == [
        "00000090",
        "00000080",
    ]
    assert layout.pack_reply(check, 0, [1]).hex() == "00000990"
    assert [fault.packed().hex() for fault in PacketFault] == ["00000086", "00000087"]
    assert layout.most_reply_bytes([request, asking, check]) == 20 + 4 + 4 + 4
    with pytest.raises(ValueError, match="TAG has 16 bits"):
        layout.pack_request(DmaRequest([1], tag=1 << 16))
