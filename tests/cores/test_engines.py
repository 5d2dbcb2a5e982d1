"""Written cores of several engines, against the reference and against their own manifests."""

import re

import pytest

import pairsmith

SMALL = {"effort": 0, "terms": 1, "lanes": 1, "operands": 2, "dsps": 6}
SHARED = {"effort": 0, "terms": 2, "lanes": 2, "contexts": 2}
PORT_BOUND = """
from typing import Annotated
from pairsmith.language import Fp, Repeated, operation

@operation
def echo(x: Fp) -> Fp:
    return x

@operation
def talk(x: Fp) -> Annotated[tuple[Fp, ...], 16]:
    return (x,) * 16

@operation
def headed(x: Fp, rest: Repeated[tuple[Fp, Fp]]) -> Fp:
    return rest.fold(lambda total, pair: total + pair[0] + pair[1], x**77)
"""


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("name", "cores", "options"),
    [
        ("eta2-7a", 3, {}),
        slow("eta3-7m", 8, {}),
        slow("eta3-5m", 2, {"arch": "serial", "hdl": "vhdl"}),
        slow("bn-small", 2, {"arch": "hmm"}),
        slow("bn-toy", 3, {"arch": "small", "settings": SMALL, "wipe": False}),
        slow("bn-toy", 8, {"arch": "large", "settings": SHARED}),
        slow("bls12-toy", 2, {"arch": "small", "settings": SMALL, "ops": "g1-sum,bls-verify"}),
    ],
)
def test_engines_divide_the_interval(name, cores, options, curve_file, tmp_path):
    one = pairsmith.build(curve_file(name), tmp_path / "one", **options)
    many = pairsmith.build(curve_file(name), tmp_path / "many", cores=cores, **options)
    simulator = "icarus" if name == "eta2-7a" else None  # it has finished before Verilator has compiled
    passed = pairsmith.verify(tmp_path / "many", count=2, seed=1, simulator=simulator)
    assert (passed.latency, passed.interval) == (many.latency, round(one.interval / cores))
    for operation, entry in (many.operations or {}).items():
        assert entry.interval * cores <= 1.05 * one.operations[operation].interval


@pytest.mark.slow
@pytest.mark.parametrize("cores", [3, 5])
def test_the_manifest_is_exact_where_links_and_ports_bind(cores, curve_file, tmp_path):
    (program := tmp_path / "short.py").write_text(PORT_BOUND)
    options = {"arch": "large", "settings": SHARED, "programs": program, "cores": cores}
    manifest = pairsmith.build(curve_file("bn-toy"), tmp_path / "core", **options)
    assert pairsmith.verify(tmp_path / "core", count=4, seed=1).interval == manifest.interval


def test_the_hdl_has_one_engine_however_many_instances(curve_file, tmp_path):
    def modules(cores):
        manifest = pairsmith.build(curve_file("eta2-7a"), tmp_path / str(cores), cores=cores, name="top")
        return {name: (tmp_path / str(cores) / name).read_text() for name in manifest.files}

    two, four = modules(2), modules(4)
    assert "| [Engines](#engines) | 4 of" in (tmp_path / "4/datasheet.md").read_text("utf-8")
    # One register holds an engine's number, and is named for its width.
    assert len(two) == len(four)
    assert two.keys() - four.keys() == {"top_clearing_link_register_of_1_bit.v"}
    assert len(re.findall(r"^  top_bay \w+ \(", four["top_switch.v"], re.MULTILINE)) == 4
    assert len(re.findall(r"^  top_engine \w+ \(", four["top_bay.v"], re.MULTILINE)) == 1
