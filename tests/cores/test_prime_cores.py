"""BN and BLS12 cores: their programs in the interpreter, their budgets, and their HDL."""

import re

import pytest

import pairsmith
from pairsmith import reference
from pairsmith.compiler import interpret
from pairsmith.cores import catalog, registry


def design(curve, arch, settings=(), **options):
    settings = {"effort": 0, **dict(settings)}
    curve = pairsmith.load_curve(curve)
    return registry.architectures()[arch].design(
        curve, catalog.core_options(curve, arch, settings=settings, **options)
    )


@pytest.mark.parametrize(
    ("name", "arch", "options"),
    [
        ("bn-small", "hmm", {"pairing": "r-ate"}),
        ("bn-toy", "small", {"exact": True, "settings": {"dsps": 2}}),
        ("bls12-toy", "large", {"settings": {"contexts": 3, "lanes": 4, "operands": 3, "terms": 2}}),
        ("bls12-toy", "large", {"settings": {"contexts": 4, "lanes": 3, "terms": 3}}),
        ("bn-toy", "small", {"pairing": "ate", "settings": {"lanes": 1, "terms": 3}}),
    ],
)
def test_the_program_gives_the_references_replies(name, arch, options, curve_file, known_answers):
    curve = pairsmith.load_curve(curve_file(name))
    core = design(curve_file(name), arch, **options)
    seen = set()
    for case in known_answers(name)["cases"]:
        request = [int(element, 16) for element in case["input"]]
        pairing = options.get("pairing", "optimal-ate")
        status, reply = reference.expected_reply(curve, request, pairing, "full", core.gt_power)
        # The framing, not the program, finds statuses 1 and 2.
        sort = (status, len(request), 0 in request)
        if status in (0, 3, 4) and len(request) <= (6 if status else 12) and sort not in seen:
            found, beats = interpret(core.top.inner.program, request)
            assert found == status, case["name"]
            assert status or tuple(beats) == reply, case["name"]
            seen.add(sort)
    assert {status for status, *_ in seen} == {0, 3, 4}


@pytest.mark.parametrize("key", ["dsps", "luts", "bram"])
def test_a_budget_that_nothing_fits_is_refused_with_the_least_that_does(key, curve_file):
    def within(amount):
        return design(
            curve_file("bn-toy"), "small", {key: amount, "lanes": 1, "operands": 2, "terms": 1}, checks="none"
        )

    with pytest.raises(pairsmith.InputError, match=f"--set {key}=") as refusal:
        within(0)
    least = int(re.search(r"=(\d+)$", str(refusal.value))[1])
    area = within(least).estimate.area
    assert {"dsps": area.dsps, "luts": area.luts, "bram": area.bram_kbits}[key] <= least
    with pytest.raises(pairsmith.InputError):
        within(least - 1)


def test_a_refusal_names_everything_that_is_short(curve_file):
    with pytest.raises(pairsmith.InputError, match=r"is --set dsps=\d+ --set luts=\d+$"):
        design(curve_file("bn-toy"), "large", {"dsps": 1, "luts": 1, "contexts": 2})


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("bls12-377", {}, "beta = -1"),
        ("bn254", {"operands": 2}, "operands=3"),
        ("bn254", {"interval": 2}, "needs interval=1"),
        ("bn254", {}, "--set dsps=363"),
    ],
)
def test_words_in_fp2_are_refused_with_what_they_need(name, settings, cause):
    with pytest.raises(pairsmith.InputError, match=cause):
        design(name, "medium", {"terms": 3, **settings})


@pytest.mark.slow
def test_a_larger_budget_never_gives_a_slower_core(curve_file):
    cores = [design(curve_file("bls12-toy"), "small", {"dsps": dsps}) for dsps in (4, 7, 12)]
    times = [core.latency * core.estimate.period for core in cores]
    assert times == sorted(times, reverse=True)
    assert times[-1] < times[0]


def test_effort_never_costs_cycles(curve_file):
    machine = {"terms": 2, "contexts": 4, "lanes": 3, "operands": 2}
    idle, eager = (design(curve_file("bls12-toy"), "large", machine | {"effort": n}) for n in (0, 60))
    assert eager.latency <= idle.latency


def test_the_recorded_settings_give_the_same_core(curve_file):
    first = design(curve_file("bls12-toy"), "medium", {"terms": 2, "operands": 3})
    again = design(curve_file("bls12-toy"), "medium", first.settings)
    assert (again.latency, again.estimate, again.settings) == (first.latency, first.estimate, first.settings)


def test_a_z_that_folds_cannot_serve_is_refused_with_the_architectures_that_can():
    with pytest.raises(pairsmith.InputError, match=r"2\^n \+ s.*medium"):
        design("bn254", "hmm")


@pytest.mark.parametrize(
    ("name", "arch", "settings"),
    [
        ("bn-small", "hmm", {}),
        ("bls12-toy", "large", {"contexts": 2, "lanes": 3, "operands": 3, "terms": 2}),
        ("bn-toy", "large", {"contexts": 8, "lanes": 3, "operands": 3, "terms": 3}),
    ],
)
def test_the_written_core_verifies(name, arch, settings, curve_file, tmp_path):
    manifest = pairsmith.build(curve_file(name), tmp_path, arch=arch, settings={"effort": 0, **settings})
    assert pairsmith.verify(tmp_path, seed=1, count=1).latency == manifest.latency
