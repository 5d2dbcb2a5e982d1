"""Two requests must leave every signal and memory of the written core the same. See wiping_bench.py."""

import json
import random
from pathlib import Path

import pytest
from cocotb_tools.runner import get_runner

import pairsmith
from pairsmith.cores import catalog
from pairsmith.cores.own_clock import on_its_own_clock
from pairsmith.export import verilog
from pairsmith.operations.catalog import BUILT_IN
from pairsmith.packets import PAIRING_PACKETS
from pairsmith.reference import random_request

SMALL = {"terms": 1, "lanes": 1, "operands": 2, "dsps": 6, "forwarding": 1}
SHARED = {"terms": 3, "lanes": 3, "operands": 3, "contexts": 3}
AFTER_A_RESET = ["reset", "reset and beat"]
ALSO_AFTER_A_REPLY = [*AFTER_A_RESET, "reply"]


@pytest.fixture
def differences(curve_file, tmp_path, monkeypatch):
    """The signals that differ, for each way to end a request."""
    monkeypatch.syspath_prepend(Path(__file__).parent)

    def compare(name, arch, settings, endings, wipe=True, operation=None):
        curve, folder = pairsmith.load_curve(curve_file(name)), tmp_path / "core"
        settings = {"effort": 0, **settings}
        ops = [operation] if operation else []
        manifest = pairsmith.build(
            curve, folder, arch=arch, settings=settings, checks="none", wipe=wipe, ops=ops
        )
        packets = BUILT_IN[operation].operation.packets if operation else PAIRING_PACKETS
        assert (manifest.wipe_cycles is not None) == wipe
        job = {"working_cycles": 400, "endings": endings, "wipe_cycles": manifest.wipe_cycles or 400}
        job["code"] = BUILT_IN[operation].code if operation else 0
        runner, sources = get_runner("icarus"), [folder / file for file in manifest.files]
        runner.build(sources=sources, hdl_toplevel=manifest.top, build_dir=tmp_path)

        def left_by(seed):
            env = {
                "JOB": json.dumps(job | {"request": random_request(curve, packets, random.Random(seed), 1)})
            }
            runner.test("wiping_bench", manifest.top, test_dir=tmp_path, extra_env=env)
            return json.loads((tmp_path / "left.json").read_text())

        pairs = zip(left_by(1), left_by(2), strict=True)
        return [[name for name in one if one[name] != other[name]] for one, other in pairs]

    return compare


@pytest.mark.parametrize(
    ("name", "arch", "settings", "endings"),
    [
        ("bn-toy", "small", SMALL, ALSO_AFTER_A_REPLY),
        ("bn-toy", "large", SHARED, AFTER_A_RESET),
        pytest.param("bls12-toy", "large", SHARED, ALSO_AFTER_A_REPLY, marks=pytest.mark.slow),
        pytest.param("bn-small", "hmm", {}, ALSO_AFTER_A_REPLY, marks=pytest.mark.slow),
    ],
)
def test_nothing_is_left_of_a_request(name, arch, settings, endings, differences):
    assert differences(name, arch, settings, endings) == [[]] * len(endings)


@pytest.mark.slow
def test_nothing_is_left_of_a_secret_scalar(differences):
    assert differences("bls12-toy", "small", SMALL, ALSO_AFTER_A_REPLY, operation="g1-msm") == [[]] * 3


@pytest.mark.slow
@pytest.mark.parametrize("core_period", [250, 7000])
def test_nothing_is_left_in_a_crossing(core_period, curve_file, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    curve = pairsmith.load_curve(curve_file("bn-toy"))
    options = catalog.core_options(curve, "small", None, "none", False, {"effort": 0, **SMALL})
    core = on_its_own_clock(catalog.design_core(curve, options), 1e6 / core_period, bus_mhz=500)
    runner, files = get_runner("icarus"), verilog.emit(core.top, "crossed")
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    runner.build(sources=[tmp_path / name for name in files], hdl_toplevel="crossed", build_dir=tmp_path)

    def left_by(seed):
        request = random_request(curve, PAIRING_PACKETS, random.Random(seed), 1)
        job = {"request": request, "core_period": core_period, "wipe_cycles": core.wipe_cycles}
        runner.test("crossing_wiping_bench", "crossed", test_dir=tmp_path, extra_env={"JOB": json.dumps(job)})
        return json.loads((tmp_path / "left.json").read_text())

    pairs = zip(left_by(1), left_by(2), strict=True)
    assert [[name for name in one if one[name] != other[name]] for one, other in pairs] == [[]] * 3


def test_without_wiping_it_stays(differences):
    assert differences("bn-toy", "small", SMALL, ["reset"], wipe=False) != [[]]


def test_a_supersingular_core_has_no_wiping_to_leave_out(command, tmp_path):
    assert "only BN and BLS12" in command("build", "eta3-97", "--no-wipe", "-o", tmp_path / "core").refusal()
