"""`--cores` with `--device`: which engine, how many, and what `build` says of room to spare."""

import json
import re
from dataclasses import replace

import pytest

import pairsmith
from benchmarks.results import ResultsFile
from pairsmith.api.candidates import Candidate
from pairsmith.api.operation_choice import choose_operations
from pairsmith.cores import catalog
from pairsmith.cores.engines import side_by_side
from pairsmith.devices import PARTS, Area, in_luts_of

NARROW = {"effort": 0, "batch": 1, "terms": 1, "operands": 2, "forwarding": 0, "depth": 4}
ONE_LANE = {**NARROW, "lanes": 1, "interval": 2}


@pytest.fixture(scope="module")
def toy(curve_file):
    return pairsmith.load_curve(curve_file("bn-toy"))


def design(curve, arch, settings=None, tell=lambda _: None, **options):
    chosen = catalog.core_options(curve, arch, checks="none", settings=settings, **options)
    return catalog.design_core(curve, chosen, tell)


def is_within_the_limits(core, device):
    part = PARTS[device]
    luts, ffs, dsps, kbits = vars(part.capacity).values()
    limits = Area(luts * 8 // 10, ffs * 8 // 10, dsps * 9 // 10, kbits * 9 // 10)
    inputs = part.family.lut_inputs
    bus = in_luts_of(inputs, Area(2000, 4000, 0, 72), 6)
    return not (in_luts_of(inputs, core.estimate.area, core.estimate.lut_inputs) + bus).excess(limits)


@pytest.mark.parametrize(("given", "count"), [(3, 3), (" 64 ", 64), (" Max ", None)])
def test_a_count_is_a_number_or_max(given, count, toy):
    assert catalog.core_options(toy, cores=given, device="xc7a35t").cores == count


@pytest.mark.parametrize("given", [0, 65, -1, True, 2.5, "", "two", "２", "9" * 5000, None])
def test_any_other_count_is_refused(given, toy):
    with pytest.raises(
        pairsmith.InputError, match=r"^--cores must be max or a whole number from 1 to 64, not .{2,42}$"
    ):
        catalog.core_options(toy, cores=given)


def test_max_needs_a_part(toy):
    with pytest.raises(pairsmith.InputError, match="--cores max needs --device"):
        catalog.core_options(toy, cores="max")


@pytest.mark.parametrize(
    ("name", "arch", "device"),
    [
        ("eta3-7p", "serial", "xc7z010"),
        ("eta2-13a", "karatsuba", "LFE5U-25F"),
        pytest.param("bn-small", "hmm", "xc7a100t", marks=pytest.mark.slow),
    ],
)
def test_max_leaves_no_room_for_one_more(name, arch, device, curve_file):
    curve = pairsmith.load_curve(curve_file(name))
    full, engine = (design(curve, arch, device=device, cores=cores) for cores in ("max", 1))
    assert full.engines > 1
    assert is_within_the_limits(full, device)
    assert not is_within_the_limits(side_by_side(engine, full.engines + 1), device)


def test_max_beats_a_part_full_of_the_best_lone_engine_and_its_settings_build_it_again(toy):
    settings = {**NARROW, "interval": 2}
    full, lone = (design(toy, "small", settings, device="xc7a50t", cores=cores) for cores in ("max", 1))
    assert is_within_the_limits(full, "xc7a50t")
    rivals = [side_by_side(lone, count) for count in range(1, 12)]
    assert full.interval < min(each.interval for each in rivals if is_within_the_limits(each, "xc7a50t"))
    again = side_by_side(design(toy, "small", full.settings, device="xc7a50t"), full.engines)
    assert (again.interval, again.estimate, again.settings) == (full.interval, full.estimate, full.settings)


@pytest.mark.slow
def test_a_given_machine_needs_no_room_for_checks_that_it_lacks():
    """Here a batch of four fits the registers' 64 rows, but not beside the full checks."""
    machine = {"terms": 3, "interval": 1, "lanes": 3, "operands": 3, "contexts": 8, "forwarding": 0}
    settings = {**machine, "dsps": 693, "bram": 11_000, "depth": 4, "batch": 4, "effort": 0}
    assert design(pairsmith.load_curve("bls12-381"), "large", settings, device="xcvu9p").contexts == 8


def test_max_is_the_lone_engine_where_even_that_passes_the_limits(toy, monkeypatch):
    monkeypatch.setitem(PARTS, "xc7z010", replace(PARTS["xc7z010"], capacity=Area(4000, 8000, 80, 2160)))
    full = design(toy, "small", ONE_LANE, device="xc7z010", cores="max")
    assert full.engines == 1
    assert not is_within_the_limits(full, "xc7z010")


@pytest.mark.slow
def test_no_machine_fills_a_part_better_than_the_one_that_is_found(toy):
    settings = {"effort": 0, "batch": 1, "depth": 4, "forwarding": 0, "operands": 3}
    found = design(toy, "large", settings, device="xc7a100t", cores="max")
    for terms in (1, 2, 3):
        for lanes in (1, 2, 3):
            for contexts in (1, 2, 4, 8):
                fixed = {**settings, "terms": terms, "lanes": lanes, "contexts": contexts}
                assert (
                    found.interval
                    <= 1.01 * design(toy, "large", fixed, device="xc7a100t", cores="max").interval
                )


@pytest.mark.parametrize(
    ("name", "arch", "settings"),
    [("eta3-7p", "serial", {}), ("bn-toy", "small", {**ONE_LANE, "interval": 4})],
)
def test_too_many_are_refused_with_the_most_that_fit(name, arch, settings, curve_file):
    def with_cores(count):
        return design(pairsmith.load_curve(curve_file(name)), arch, settings, device="xc7z010", cores=count)

    with pytest.raises(pairsmith.InputError, match=r"^--cores 64 does not fit xc7z010") as refusal:
        with_cores(64)
    most = int(re.search(r"the most that would is --cores (\d+)$", str(refusal.value))[1])
    assert with_cores(most).engines == most > 1
    with pytest.raises(pairsmith.InputError, match=f"--cores {most}$"):
        with_cores(most + 1)


def test_an_engine_shrinks_to_its_share(toy):
    core = design(toy, "small", {**NARROW, "interval": 2}, device="xc7a50t", cores=5)
    assert (core.engines, core.settings["dsps"], core.settings["lanes"]) == (5, str(120 // 5), "1")


@pytest.mark.parametrize(
    ("settings", "cause"), [({"lanes": 9}, "--set lanes must"), ({"dsps": 0}, "fits dsps=0")]
)
def test_a_refusal_that_is_not_for_their_number_says_its_own_cause(settings, cause, toy):
    with pytest.raises(pairsmith.InputError, match=cause):
        design(toy, "small", {**ONE_LANE, **settings}, device="xc7a35t", cores=4)


@pytest.mark.parametrize(
    ("settings", "options", "news"),
    [
        ({}, {}, None),
        ({"dsps": 40}, {"cores": 20}, None),
        ({}, {"device": "xc7a35t", "cores": "max"}, None),
        ({"dsps": 40}, {}, r"--set dsps=40 would hold (\d+) such engines: give --cores \1"),
        (
            {},
            {"device": "xc7a35t"},
            r"xc7a35t would hold (\d+) such engines: give --cores \1, or --cores max",
        ),
        (
            {"dsps": 900, "bram": 1000},
            {},
            r".*; most of dsps=900 would still be unused, for lack of block RAM",
        ),
    ],
)
def test_what_is_said_of_room_to_spare(settings, options, news, toy):
    told = []
    design(toy, "small", {**ONE_LANE, **settings}, told.append, **options)
    assert [bool(re.fullmatch(news or "", line)) for line in told] == [True] * bool(news), told


def test_a_raised_budget_names_the_one_that_holds_an_engine_back(toy):
    told = []
    design(toy, "small", {**NARROW, "interval": 2, "dsps": 500, "bram": 400}, told.append)
    assert re.fullmatch(r"an engine takes \d+ of dsps=500, and is held back by bram=400", *told)


def test_build_says_it_once_beside_clean_json(command, curve_file, tmp_path):
    arguments = "--arch", "serial", "--device", "xc7z010", "--json"
    outcome = command("build", curve_file("eta3-7p"), *arguments, "-o", tmp_path)
    assert json.loads(outcome.out)["device"] == "xc7z010"
    assert outcome.err.count("xc7z010 would hold") == 1


def test_a_sweep_builds_its_points_without_a_word(toy, monkeypatch, recwarn):
    def report(folder, family):
        raise LookupError("built")

    monkeypatch.setattr("pairsmith.api.candidates.report", report)
    options = catalog.core_options(toy, "small", checks="none", settings={**ONE_LANE, "dsps": 40})
    with pytest.raises(LookupError, match="built"):
        Candidate(toy.keys(), "small", options.settings, "", options).measure("xc7")
    assert not [each for each in recwarn if each.category is pairsmith.Notice]


@pytest.mark.slow
@pytest.mark.parametrize(("ops", "most"), [((), 1600), (("bls-verify",), 5000), (("all",), 5000)], ids=str)
def test_a_full_card(ops, most):
    curve = pairsmith.load_curve("bls12-381")
    operations = choose_operations(curve, ops, (), None, None).operations
    core = design(curve, "large", device="xcvu9p", cores="max", operations=operations)
    assert (core.operations["bls-verify"] if ops else core).interval <= most
    assert is_within_the_limits(core, "xcvu9p")
    published = ResultsFile().read()[f"card:{ops[0] if ops else 'pairing'}"]
    assert (core.engines, core.interval) == (published["cores"], published["interval"])
    assert not ops or core.operations["bls-verify"].interval == published["verdict_interval"]


@pytest.mark.slow
@pytest.mark.parametrize("arch", ["small", "medium", "large"])
def test_every_size_builds_on_ultrascale(arch):
    core = design(pairsmith.load_curve("bls12-381"), arch, {"effort": 0}, device="xcvu9p")
    assert core.estimate.period <= 1e6 / core.estimate.mhz
