"""A DMA folder through its C driver, against the simulated core and against faults."""

import json
import random
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from modelled_cores import modelled_manifest

import pairsmith
from pairsmith import reference
from pairsmith.flow.driver.dma import DmaEngine
from tests.export.library.binding import KEYS_IN_G1, Suite
from tests.export.library.signing import Signer

slow = pytest.mark.slow


@pytest.fixture(scope="module")
def core(curve_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("core")
    pairsmith.build(curve_file("eta2-7a"), folder, bus="dma", dma_bits=64, name="toy")
    return folder


def test_verify_has_many_packets_in_flight(core, monkeypatch):
    in_flight, receive = [], DmaEngine.receive

    def counting(engine):
        in_flight.append(len(engine._rooms))
        return receive(engine)

    monkeypatch.setattr(DmaEngine, "receive", counting)
    assert pairsmith.verify(core, simulator="icarus", seed=1, count=8).answers["through the C driver"] > 16
    assert max(in_flight) > 1


def test_pair_goes_through_the_driver_whose_stamp_takes_no_engine(core, monkeypatch):
    manifest, ends, receive = pairsmith.read_manifest(core), [], DmaEngine.receive

    def timing(engine):
        reply = receive(engine)
        ends.append(engine._cycle)
        return reply

    monkeypatch.setattr(DmaEngine, "receive", timing)
    request = reference.random_pair(curve := manifest.load_curve(), random.Random(1))
    _, expected = reference.expected_reply(curve, request, manifest.pairing, manifest.checks, 1)
    assert pairsmith.pair(core, request, simulator="icarus") == list(expected)
    assert manifest.latency < max(ends) < manifest.latency + manifest.interval / 2


@pytest.mark.parametrize(
    ("name", "simulator", "options"),
    [
        ("eta2-7a", "ghdl", {"hdl": "vhdl", "dma_bits": 512, "cores": 2, "bus_mhz": 900}),
        pytest.param("eta3-5m", "icarus", {"dma_bits": 32, "bus_mhz": 20}, marks=slow),
        pytest.param(
            "eta2-11a", "verilator", {"dma_bits": 256, "cores": 3, "mhz": 50, "bus_mhz": 400}, marks=slow
        ),
        pytest.param("bn-toy", "ghdl", {"hdl": "vhdl", "arch": "small"}, marks=slow),
        pytest.param(
            "bls12-toy", "verilator", {"arch": "small", "ops": "all", "cores": 2, "bus_mhz": 125}, marks=slow
        ),
    ],
)
def test_verify_passes(curve_file, name, simulator, options, tmp_path):
    pairsmith.build(curve_file(name), tmp_path, bus="dma", **options)
    assert pairsmith.verify(tmp_path, simulator=simulator, seed=1).answers["through the C driver"] > 3


@slow
def test_run_and_check_go_through_the_library(curve_file, tmp_path):
    options = {"arch": "small", "ops": "g1-decompress,g1-sum,bls-verify", "cores": 2, "bus_mhz": 125}
    curve = pairsmith.build(curve_file("bls12-toy"), tmp_path, bus="dma", **options).load_curve()
    assert pairsmith.run(tmp_path, "g1-sum", curve.generators[:2]) == list(curve.generators[:2])
    signer = Signer(curve, Suite(KEYS_IN_G1))
    keys = [signer.public(secret).hex() for secret in range(1, 6)]
    for total, holds in ((15, True), (14, False)):
        file = {"pubkeys": keys, "message": "07", "signature": signer.sign(total, b"\7").hex()}
        assert pairsmith.check_bls(tmp_path, json.dumps(file), dst=signer.suite.tag) is holds


@pytest.mark.parametrize(
    ("file", "old", "new", "complaint"),
    [
        ("driver/toy_driver.h", "TOY_FINGERPRINT 0x", "TOY_FINGERPRINT 1 ^ 0x", "is not the core"),
        pytest.param(
            "driver/toy_driver.c", "+ 1) * PADDING", ") * PADDING", "differs|out of order", marks=slow
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:edited since the build")
def test_verify_finds_a_damaged_driver(core, file, old, new, complaint, tmp_path):
    path = Path(shutil.copytree(core, tmp_path / "core"), file)
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(pairsmith.Fault, match=complaint):
        pairsmith.verify(tmp_path / "core", simulator="icarus", seed=1, quick=True)


def reply_from(*lines, room=16):
    """What a 64-bit engine makes of a master that prints these lines, and then only counts cycles."""
    said = iter([*lines, *(f"step {256 * step:x} 0" for step in range(1, 100))])
    master = SimpleNamespace(ask=lambda _: next(said), report=lambda: f"@{next(said)}")
    engine = DmaEngine(master, modelled_manifest("bn254", (), bus="dma"), lambda _: None)
    engine.allow(1000)
    engine.send(b"request", room)
    return engine.receive()


def test_an_engine_takes_the_kept_bytes_of_each_beat_once():
    beats = ("beat 5 1 0 0 ff 0807060504030201", "beat 6 1 1 0 ff 0807060504030201", "beat 9 1 1 1 03 ff0a09")
    assert reply_from("step 1 1", *beats) == bytes(range(1, 11))


@pytest.mark.parametrize(
    ("lines", "complaint"),
    [
        ((), "the design hangs"),
        (("step 1 x",), "undefined"),
        (("beat 5 1 1 1 0f 0000X000",), "undefined"),
        (("beat 5 1 1 0 0f 0",), "partial before TLAST"),
        (("beat 5 1 1 1 00 0",), "empty or has a gap"),
        (("beat 5 1 1 1 f0 0",), "empty or has a gap"),
        (("beat 5 1 1 0 ff 0", "beat 6 1 1 0 ff 0", "beat 7 1 1 1 0f 0"), "longer than the 16 bytes"),
        (("beat 5 1 1 1 0f 0", "beat 6 1 1 1 0f 0"), "a reply to no packet"),
        (("beat 5 1 0 1 0f 0", "beat 6 1 1 1 0f 1"), "changes by cycle 6"),
        (("beat 5 1 0 1 0f 0",), "falls on cycle 6"),
    ],
)
def test_an_engine_faults_a_stream_that_a_real_one_could_not_take(lines, complaint):
    with pytest.raises(pairsmith.Fault, match=complaint):
        reply_from(*lines)
