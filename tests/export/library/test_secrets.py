"""What signing leaves behind, and the cores that may not sign."""

from pathlib import Path

import pytest
from modelled_cores import write_modelled_folder

from pairsmith.curves import curve_from_keys
from tests.export.library.compiling import headers, link, run, sources, stand_in

PROGRAM = Path(__file__).with_name("secret_residue.c")
SIGNING = ("bls_public_key", "bls_sign", "bls_prove_possession")
FULL_WORDS = {"name": "full-words", "family": "bn", "z": "13097"}


def signs_cleanly(folder, bus, level, output):
    return run(link(folder, output, level, PROGRAM, *stand_in(bus))) == "clean\n"


@pytest.mark.parametrize("level", ["-O0", "-O2", pytest.param("-Os", marks=pytest.mark.slow)])
def test_signing_leaves_no_run_of_the_secret_on_the_stack(library_of, bus, level, tmp_path):
    assert signs_cleanly(library_of("bls12-381").folder, bus, level, tmp_path / "residue")


@pytest.mark.parametrize("level", ["-O0", pytest.param("-O2", marks=pytest.mark.slow)])
def test_nor_where_the_secret_fills_the_last_word_sent(bus, level, tmp_path):
    curve = curve_from_keys(FULL_WORDS)
    assert curve.scalar_bits == curve.beat_bits == 64
    write_modelled_folder(tmp_path, curve, bus=bus)
    assert signs_cleanly(tmp_path, bus, level, tmp_path / "residue")


@pytest.mark.parametrize("wipe_cycles", [None, 300])
def test_only_a_core_that_wipes_can_sign(wipe_cycles, tmp_path):
    write_modelled_folder(tmp_path, "bls12-381", wipe_cycles=wipe_cycles)
    for files in (headers(tmp_path), sources(tmp_path)):
        text = "".join(file.read_text() for file in files)
        assert "toy_bls_verify(" in text
        assert {f"toy_{function}(" in text for function in SIGNING} == {wipe_cycles is not None}
