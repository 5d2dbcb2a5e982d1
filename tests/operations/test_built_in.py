"""The built-in operations, evaluated and then compiled, against known answers and the reference."""

import re
from itertools import pairwise
from pathlib import Path
from random import Random

import pytest
from operation_cores import VECTORS, design, every_operation, known_operations

from pairsmith import InputError, load_curve, reference
from pairsmith.compiler import interpret
from pairsmith.curves import curve_from_keys
from pairsmith.curves.verifier_keys import Groth16Key, VerifierKeys
from pairsmith.formulas.evaluate import Evaluated
from pairsmith.formulas.prime import Style
from pairsmith.operations.catalog import BUILT_IN, choose
from pairsmith.reference.requests import groups

# Even cofactors, p = 1 mod 4 and mod 8, both signs of z, and SWU with isogenies.
CURVES = {
    "sswu": VECTORS / "bls12-toy-sswu.toml",
    "even": {"family": "bls12", "z": -185, "twist": "D"},
    "positive": {"family": "bls12", "z": 118},
    "bn": {"family": "bn", "z": 82},
}


def curve_and_keys(source, inputs=3):
    curve = load_curve(source) if isinstance(source, Path) else curve_from_keys(source)
    rng, (g1, g2) = Random(1), groups(curve)
    alpha, *bases = (g1.beats(g1.member(rng)) for _ in range(inputs + 2))
    tau, *others = (g2.beats(g2.member(rng)) for _ in range(4))
    return curve, VerifierKeys(tau, Groth16Key(alpha, *others, tuple(bases)))


def reference_cases(curve, keys, name, edges):
    for label, request in reference.operation_requests(curve, name, keys, Random(2), edges).items():
        yield label, request, *reference.expected_operation(curve, name, request, keys)


def check_interpreted(core, name, cases):
    operation = core.operations[name]
    for label, request, status, reply in cases:
        if status != 1:  # lengths are the framing's
            found, beats = interpret(core.top.inner.program, request, operation.code)
            assert found == status, (name, label)
            assert status or tuple(beats) == reply, (name, label)


@pytest.mark.parametrize("name", ["bls12-toy", "bn-toy"])
def test_known_answers_in_python(name):
    curve, keys, cases = known_operations(name)
    operations = {each.name: each for each in every_operation(curve, keys).values()}
    for operation, listed in cases.items():
        for label, request, status, reply in listed:
            found, beats = operations[operation].evaluate(curve, request)
            assert (found, beats) == (status, reply or (0,) * len(beats)), (operation, label)


@pytest.mark.parametrize("source", CURVES.values(), ids=CURVES)
def test_edge_requests_in_python(source):
    curve, keys = curve_and_keys(source)
    for each in every_operation(curve, keys).values():
        for label, request, status, reply in reference_cases(curve, keys, each.name, edges=True):
            assert each.evaluate(curve, request) == (status, reply), (each.name, label)


@pytest.mark.parametrize(
    ("source", "settings"),
    [
        ("sswu", {"terms": 3, "lanes": 3, "operands": 3, "contexts": 2}),
        ("even", {"terms": 1, "lanes": 1, "operands": 2}),
        pytest.param("positive", {"terms": 2, "lanes": 2, "operands": 3}, marks=pytest.mark.slow),
        pytest.param("bn", {"terms": 2, "lanes": 3, "operands": 2}, marks=pytest.mark.slow),
    ],
    ids=str,
)
def test_compiled_operations_match_the_reference(source, settings):
    curve, keys = curve_and_keys(CURVES[source])
    operations = every_operation(curve, keys)
    core = design(curve, operations, effort=0, depth=4, forwarding=0, **settings)
    for each in operations.values():
        check_interpreted(core, each.name, reference_cases(curve, keys, each.name, edges="sum" in each.name))
    for pairs in (1, 3, 10):
        request = reference.random_request(curve, core.operations["pairing"].packets, Random(pairs), pairs)
        answer = reference.expected_reply(curve, request, "optimal-ate", "full", core.gt_power)
        check_interpreted(
            core, "pairing", [(pairs, request, *answer), ("p", (*request[:-1], curve.p), 2, ())]
        )


@pytest.mark.parametrize("name", ["bls12-toy", "bn-toy"])
def test_the_verifiers_work_without_tables(name):
    curve, keys, cases = known_operations(name)
    for each in every_operation(curve, keys).values():
        for label, request, status, reply in cases.get(each.name, ())[:10] if "verify" in each.name else ():
            beats = list(map(Evaluated(curve.field.context(0)).whole, request))
            found = each.task(curve, Style(inverter=True, tables=False)).run(beats)
            assert (int(found.status), tuple(map(int, found.elements))) == (status, reply), label


def test_operations_that_overflow_the_ram_are_refused_with_their_costs():
    curve, keys, _ = known_operations("bls12-toy")
    chosen = choose(curve, ["g1-sum", "kzg-verify"], VerifierKeys(keys.kzg_setup), [])
    settings = {
        "terms": 1,
        "lanes": 1,
        "operands": 2,
        "forwarding": 0,
        "depth": 4,
        "interval": 1,
        "effort": 0,
    }
    pairing_alone = design(curve, {}, batch=1, **settings).estimate.area.bram_kbits
    with pytest.raises(InputError) as refusal:
        design(curve, chosen, bram=pairing_alone + 18, **settings)
    with pytest.raises(InputError, match=re.escape(str(refusal.value).partition(": give")[2])):
        design(curve, chosen, bram=20, **settings)
    figures = re.search(r"--set bram=(\d+), or fewer .*: g1-sum (\d+), kzg-verify (\d+)$", str(refusal.value))
    least, of_sum, of_kzg = map(int, figures.groups())
    assert 0 < of_sum < of_kzg < least
    assert design(curve, chosen, bram=least, **settings).estimate.area.bram_kbits <= least


def test_further_pairs_share_the_squarings_of_their_batch():
    curve, _, _ = known_operations("bls12-toy")
    settings = {
        "terms": 2,
        "lanes": 2,
        "operands": 3,
        "forwarding": 0,
        "depth": 4,
        "interval": 1,
        "effort": 0,
    }
    core = design(curve, choose(curve, ["g1-sum"], VerifierKeys(), []), checks="none", batch=3, **settings)
    latencies = [core.operations["pairing"].latency_of(pairs) for pairs in range(1, 6)]
    second, third, fourth, fifth = (later - earlier for earlier, later in pairwise(latencies))
    assert second == fifth
    assert max(second, third) < 0.9 * fourth


@pytest.mark.parametrize("inputs", [0, 1, pytest.param(64, marks=pytest.mark.slow)])
def test_groth16_takes_from_no_public_inputs_to_the_most(inputs):
    curve, keys = curve_and_keys({"family": "bls12", "z": -56}, inputs)
    core = design(curve, choose(curve, ["groth16-verify"], keys, []), terms=2, lanes=2, operands=3, effort=0)
    cases = list(reference_cases(curve, keys, "groth16-verify", edges=False))
    assert {reply for *_, reply in cases} == {(0,), (1,)}
    check_interpreted(core, "groth16-verify", cases)


def test_the_packets_are_those_of_the_reference():
    curve, keys = curve_and_keys(CURVES["sswu"])
    operations = every_operation(curve, keys)
    assert {each.name: code for code, each in operations.items()} == {n: e.code for n, e in BUILT_IN.items()}
    for each in operations.values():
        ours, theirs = each.packets, reference.operation_packets(curve, each.name, keys)
        for side in ("head", "group", "reply"):
            assert [p.wire for p in getattr(ours, side)] == [p.wire for p in getattr(theirs, side)], each.name


@pytest.mark.parametrize(
    ("curve", "names", "cause"),
    [
        ("bn254", ["g1-mms"], "did you mean 'g1-msm'"),
        ("bn254", ["bls-verify"], "three spare bits"),
        ("bn254", ["groth16-verify"], "needs --groth16-key"),
        ("bls12-377", ["kzg-verify"], "needs --kzg-setup"),
    ],
)
def test_an_operation_that_a_curve_cannot_have_is_refused_with_the_reason(curve, names, cause):
    with pytest.raises(InputError, match=cause):
        choose(load_curve(curve), names, VerifierKeys(), [])


def test_all_leaves_out_what_the_curve_or_its_keys_rule_out():
    chosen = choose(load_curve("bn254"), ["ALL"], VerifierKeys(), [])
    assert [each.name for each in chosen.values()] == [
        f"{group}-{what}" for what in ("sum", "msm", "map", "hash") for group in ("g1", "g2")
    ]
