"""Every function under the sanitizers, on inputs of wrong lengths and any bytes, from a fixed seed."""

from pathlib import Path

import pytest

from pairsmith.export.library import Library
from tests.export.library.compiling import link, run, stand_in

SOURCES = [Path(__file__).with_name(name) for name in ("fuzz.c", "fuzz_inputs.c")]
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all")
BRIEF, LONG = 400, 40_000


@pytest.mark.parametrize(
    ("curve", "calls"),
    [
        *((curve, BRIEF) for curve in ("bls12-381", "bn254", "bls12-toy")),
        *(
            pytest.param(curve, LONG, marks=pytest.mark.slow)
            for curve in ("bls12-381", "bn254", "bls12-toy", "bn258")
        ),
    ],
)
def test_no_input_is_overrun_and_no_error_is_lost(library_of, bus, curve, calls, tmp_path, monkeypatch):
    # The library allocates nothing, and the leak checker cannot run under a debugger or in some containers.
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")
    core = library_of(curve)
    functions = Library(core.manifest, core.curve).functions
    protocols = {f"-DHAS_{function.partition('_')[0].upper()}" for function in functions}
    program = link(
        core.folder, tmp_path / "fuzz", *SANITIZERS, *protocols, f"-DCALLS={calls}", *SOURCES, *stand_in(bus)
    )
    assert sorted(run(program).split()) == sorted(functions)
