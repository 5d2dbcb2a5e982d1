import pytest

import pairsmith


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ("eta3-97", "--arch", "serial"),
            "--arch serial, as no paper built such a core; choose --arch from karatsuba",
        ),
        (("bn258",), "choose --arch from hmm, mipmm, mipmm-serial"),
        (("bls12-381", "--arch", "large"), "bls12-381: no paper's architecture suits it"),
        (("eta3-97", "--set", "stages=5"), "--set stages=5 contradicts --as-published, which has stages=7"),
        (("eta2-239", "--set", "stages=7"), "which has stages=5"),
        (("eta3-97", "--set", "form=toeplitz"), "which has form=polynomial"),
        (("eta3-97", "--set", "leaves=comparisons"), "which has leaves=products"),
        (("eta2-239", "--set", "stride=1"), "which has stride=3"),
        (("eta2-239", "--set", "registers=3,6,9,12"), "4 levels, for a multiplier of 5 stages"),
        (("eta2-239", "--checks", "full"), "choose from none, curve"),
    ],
)
def test_what_no_paper_built_is_refused(command, tmp_path, arguments, cause):
    assert cause in command("build", *arguments, "--as-published", "-o", tmp_path / "core").refusal()
    assert not (tmp_path / "core").exists()


def test_the_folder_says_so_and_its_own_settings_agree(command, curve_file, tmp_path):
    curve = curve_file("eta3-5p")
    spelled = ("--set", "Stages=0x7", "--set", "form=Polynomial")
    assert "as published" in command("build", curve, "--as-published", *spelled, "-o", tmp_path / "a").out
    first = pairsmith.read_manifest(tmp_path / "a")
    assert (first.as_published, first.checks) == (True, "none")
    assert "--as-published" in first.command
    assert "`karatsuba` as published" in (tmp_path / "a/datasheet.md").read_text("utf-8")
    again = pairsmith.build(curve, tmp_path / "b", settings=first.settings, as_published=True)
    assert (again.settings, again.latency) == (first.settings, first.latency)


@pytest.mark.parametrize(
    ("pairing", "doublings", "closing_lines"), [("optimal-ate", 32, 2), ("r-ate", 32, 2), ("ate", 62, 0)]
)
def test_each_pairing_runs_its_own_loop(pairing, doublings, closing_lines, curve_file, tmp_path):
    settings = {"effort": 0}
    pairsmith.build(
        curve_file("bn-small"), tmp_path, arch="hmm", pairing=pairing, as_published=True, settings=settings
    )
    calls = {(each.stage, each.name): each.calls for each in pairsmith.schedule(tmp_path).routines}
    assert calls["Miller loop", "2T and its tangent"] == doublings
    assert calls.get(("closing lines", "f·l"), 0) == closing_lines
    assert not any("power of" in stage for stage, _ in calls)


@pytest.mark.parametrize(
    ("arch", "pairing"),
    [
        ("hmm", "r-ate"),
        *(
            pytest.param(*row, marks=pytest.mark.slow)
            for row in [("hmm", "ate"), ("hmm", "optimal-ate"), ("mipmm", "ate"), ("mipmm-serial", "r-ate")]
        ),
    ],
)
def test_the_written_core_matches_the_reference(arch, pairing, curve_file, tmp_path):
    manifest = pairsmith.build(
        curve_file("bn-small"), tmp_path, arch=arch, pairing=pairing, as_published=True
    )
    assert (manifest.checks, pairsmith.verify(tmp_path, seed=1, count=1).latency) == (
        "full",
        manifest.latency,
    )
