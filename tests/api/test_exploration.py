"""What a sweep does to its folder, and what it concludes. A stand-in takes the place of synthesis."""

import json
from concurrent.futures import ThreadPoolExecutor

import filelock
import pytest

import pairsmith
from pairsmith.api import exploration
from pairsmith.api.candidates import Candidate


@pytest.fixture(autouse=True)
def synthesised(monkeypatch):
    """The family of each synthesis. Every design turns out to have a third of its estimated LUTs."""
    families = []

    def measure(candidate, family):
        families.append(family)
        return {"area": "measured", "luts": candidate.estimate()["luts"] // 3, "dsps": 0}

    monkeypatch.setattr(Candidate, "measure", measure)
    monkeypatch.setattr(exploration, "open_executor", lambda *_: ThreadPoolExecutor(1))
    monkeypatch.setattr(exploration, "find_tool", str)
    monkeypatch.setattr(exploration, "pictures", lambda subjects, *_: [b"plot"] * len(subjects[:2]))
    return families


@pytest.fixture
def sweep(curve_file, tmp_path):
    def run(curve="eta2-7a", **options):
        options = {"multipliers": True, "synthesise": 0} | options
        return pairsmith.explore(list(map(curve_file, curve.split())), tmp_path, archs="serial", **options)

    return run


def least_estimate(found):
    return min(point.estimated_luts for point in found.points)


def test_a_strangers_table_refuses_the_sweep(sweep, tmp_path):
    (tmp_path / "points.csv").write_text("mine")
    with pytest.raises(pairsmith.InputError, match="in the way"):
        sweep()
    assert (tmp_path / "points.csv").read_text() == "mine"


@pytest.mark.parametrize("has_record", [True, False])
def test_an_edited_table_and_saved_curve_are_kept(sweep, tmp_path, has_record):
    sweep()
    edited = {}
    for path in (tmp_path / "points.csv", *tmp_path.glob("*.toml")):
        edited[path] = path.read_text() + "# mine\n"
        path.write_text(edited[path])
    if not has_record:
        (tmp_path / "pairsmith-sweep.json").unlink()
    with pytest.warns(pairsmith.Notice, match=r"field_eta2_7a\.toml as .*points\.csv as"):
        sweep()
    for path, text in edited.items():
        assert path.with_name(f"{path.name}.edited-1").read_text() == text != path.read_text()


def test_the_same_sweep_again_keeps_no_copies(sweep, tmp_path):
    sweep()
    sweep(synthesise=1)
    assert not list(tmp_path.glob("*.edited-*"))


@pytest.mark.parametrize("lost", [None, "pairsmith-sweep.json", "points.csv"])
def test_a_sweep_of_another_curve_is_refused(sweep, tmp_path, lost):
    sweep()
    if lost:
        (tmp_path / lost).unlink()
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(pairsmith.InputError, match="holds a sweep of eta2-7a; choose another"):
        sweep("eta3-5m")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_another_curve_of_the_same_name_is_refused(tmp_path):
    curve = tmp_path / "toy.toml"
    options = {"archs": "serial", "synthesise": 0}
    keys = 'family = "supersingular"\ncharacteristic = 2\npolynomial = "x^7 + x + 1"\nb = '
    curve.write_text(f"{keys}0")
    pairsmith.explore(curve, tmp_path / "sweep", **options)
    curve.write_text(f"{keys}1")
    with pytest.raises(pairsmith.InputError, match="a sweep of curve with other parameters"):
        pairsmith.explore(curve, tmp_path / "sweep", **options)


def test_a_curve_and_its_field_share_a_folder_and_both_commands_hold(sweep):
    cores, multipliers = sweep(multipliers=False), sweep()
    assert pairsmith.load_curve(cores.best.command.split()[2]).name == "eta2-7a"
    assert pairsmith.load_field(multipliers.best.command.split()[2]).name == "eta2-7a"
    with pytest.raises(pairsmith.InputError, match="holds a sweep of eta2-7a"):
        sweep("eta2-7b", multipliers=False)


def test_two_sweeps_do_not_share_a_folder_at_once(sweep, tmp_path):
    with (
        filelock.FileLock(tmp_path / ".pairsmith_sweep.lock"),
        pytest.raises(pairsmith.InputError, match="another pairsmith command"),
    ):
        sweep()


def test_the_smallest_point_is_synthesised_before_saying_no(sweep, synthesised):
    least = least_estimate(sweep())
    found = sweep(max_luts=least // 3, synthesise=1)
    assert (found.best.area, found.best.estimated_luts, synthesised) == ("measured", least, ["xc4v"])
    assert sweep(max_luts=least // 3 - 1, synthesise=1).best is None


def test_earlier_measurements_count_even_for_an_estimate(sweep, synthesised):
    measured = [point for point in sweep(synthesise=2).points if point.area == "measured"]
    smallest = min(measured, key=lambda point: point.luts)
    synthesised.clear()
    best = sweep(max_luts=smallest.luts).best
    assert (best.command, best.area, synthesised) == (smallest.command, "measured", [])


def test_no_estimate_is_passed_off_as_another_familys(command, curve_file, sweep, tmp_path):
    arguments = ["explore", curve_file("eta2-7a"), "--estimate", "--family", "ecp5", "-o", tmp_path]
    assert "are for xc4v; --family ecp5 needs synthesis" in command(*arguments).refusal()
    sweep(synthesise=4)
    found = sweep(family="ecp5", synthesise=1)
    assert [point.area for point in found.points if point.luts is not None] == ["measured"]
    assert len(found.points) > 1


def test_each_curve_has_its_own_front_and_its_own_syntheses(sweep, synthesised):
    found = sweep("eta2-7a eta3-13m eta2-7a", synthesise=1)
    assert [point.curve for point in found.points if point.area == "measured"] == ["eta2-7a", "eta3-13m"]
    for name, best in found.best_by_curve.items():
        assert (best.curve, best.pareto) == (name, True)
        assert pairsmith.load_field(best.command.split()[2]).name == name
    assert found.best == found.best_by_curve["eta2-7a"]
    assert (found.fields_plot.name, len(synthesised)) == ("fields.png", 2)


@pytest.mark.parametrize("lost", [None, "pairsmith-sweep.json"])
def test_a_folder_may_gain_a_curve_but_not_lose_one(sweep, tmp_path, lost):
    sweep()
    sweep("eta2-7a eta3-5m")
    if lost:
        (tmp_path / lost).unlink()
    with pytest.raises(pairsmith.InputError, match=r"holds a sweep of eta3-5m; .* or name that curve too"):
        sweep()


def test_files_without_names_go_by_their_own(tmp_path):
    for b in "01":
        keys = f'family = "supersingular"\ncharacteristic = 2\npolynomial = "x^7 + x + 1"\nb = {b}'
        (tmp_path / b).mkdir()
        for name in (f"b{b}.toml", f"{b}/toy.toml"):
            (tmp_path / name).write_text(keys)
    options = {"settings": {"digit": 1}, "archs": "serial", "synthesise": 0}
    found = pairsmith.explore([tmp_path / "b0.toml", tmp_path / "b1.toml"], tmp_path / "sweep", **options)
    assert [pairsmith.load_curve(point.command.split()[2]).b for point in found.points] == [0, 1]
    assert list(found.best_by_curve) == ["b0", "b1"]
    with pytest.raises(pairsmith.InputError, match="two curves of the sweep are named toy"):
        pairsmith.explore([tmp_path / "0/toy.toml", tmp_path / "1/toy.toml"], tmp_path / "other", **options)


def test_lists_of_values_are_crossed(command, curve_file, tmp_path):
    lists = ["--set", "Stages=2, 3,", "--set", "splits=2,2", "--set", "splits=3i", "--set", "stages=2"]
    arguments = ["explore", curve_file("eta2-13a"), "--multipliers", "--estimate", "--json", "-o", tmp_path]
    points = json.loads(command(*arguments, *lists).out)["points"]
    assert sorted(point["command"].split(" --set ", 1)[1] for point in points) == [
        f"splits={splits} --set stages={stages} -o DIR" for splits in ("2,2", "3i") for stages in (2, 3)
    ]


def test_as_published_sweeps_the_papers_design_alone(curve_file, tmp_path):
    (point,) = pairsmith.explore(curve_file("eta2-7a"), tmp_path, as_published=True, synthesise=1).points
    assert ("--checks none --as-published" in point.command, "stages=5" in point.settings) == (True, True)


def test_a_value_that_suits_only_some_curves_fails_only_there(sweep):
    found = sweep("eta2-7a eta2-13a", settings={"digit": [1, 13]})
    assert [(point.curve, point.settings) for point in found.points if point.error] == [
        ("eta2-7a", "digit=13")
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ("--set", "digit=1,two", "--arch", "serial"),
            "--set digit must be a whole number from 1 to 7, not 'two'",
        ),
        (("--set", "stage=4,5"), "did you mean 'stages'"),
        (("--set", "stages=4", "--arch", "serial"), "unknown --set key 'stages'"),
        (("--set", "stages=,"), "--set stages has no value"),
        (("--set", f"effort={','.join(map(str, range(501)))}"), "501 points, above the limit of 500"),
        (("--set", "stages=5,6", "--as-published"), "--set stages=6 contradicts --as-published"),
        (("--as-published", "--arch", "serial"), "no paper built such a core"),
        (("--as-published", "--multipliers"), "do not apply to multipliers"),
        (("--plot", "jpeg"), "unknown --plot 'jpeg'"),
        (("bn254",), "LUTs do not compare between eta2-7a for xc4v and bn254 for xc7"),
    ],
)
def test_bad_lists_and_options_are_refused(command, curve_file, tmp_path, arguments, cause):
    assert (
        cause in command("explore", curve_file("eta2-7a"), "--estimate", "-o", tmp_path, *arguments).refusal()
    )
    assert not (tmp_path / "points.csv").exists()
