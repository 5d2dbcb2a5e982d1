"""The arithmetic units' HDL, as a reviewer reads it."""

import re
from functools import cache

import pytest

from pairsmith.devices import XC7, Clock
from pairsmith.export.verilog import emit
from pairsmith.gateware import montgomery, quadratic
from pairsmith.gateware.arithmetic import hierarchy
from pairsmith.gateware.hybrid.arithmetic import digit_format, hybrid_arithmetic
from pairsmith.gateware.hybrid.multiplier import ALGORITHMS, multiplier

CLOCK, P, Z = Clock.fastest(XC7), 2**61 - 1234567, 2**30 + 63
REDUCTION = {"quotient", "multiple", "final_sum"}
FORM = montgomery.words.number_format(P, 90)


def hybrid(kind):
    return multiplier(digit_format(Z, kind), ALGORITHMS[kind], CLOCK)


UNITS = {
    "pipelined": (lambda: montgomery.plan(P, CLOCK, 100).unit, {"product", *REDUCTION}),
    "folded": (lambda: montgomery.plan(P, CLOCK, 12, terms=2).unit, {"product", *REDUCTION}),
    "fp2": (
        lambda: next(quadratic.plans(0x29A639F8B, CLOCK, 100)).unit,
        {"operand_sums", "a0_b0", "a1_b1", "product_of_sums", "low", "high"},
    ),
    "adder": (lambda: montgomery.adder(FORM, CLOCK, 3), {"tables", "summands", "sum"}),
    "converter": (lambda: montgomery.converter(FORM, CLOCK), {"division", "zero_test"}),
    "inverter": (
        lambda: montgomery.inverter(FORM, CLOCK, 2),
        {"state", "control", "step_0", "step_1", "final_sum", "ending"},
    ),
    "hmm": (lambda: hybrid("hmm"), {"product", "reduction"}),
    "mipmm": (lambda: hybrid("mipmm"), {"product", "reduction"}),
    "mipmm-serial": (lambda: hybrid("mipmm-serial"), {"product", "reduction"}),
    "hmm-serial": (
        lambda: hybrid("hmm-serial"),
        {"digits", "digit_product", "row", "fold_0", "fold_1", "top_digit"},
    ),
    "hybrid adder": (lambda: hybrid_arithmetic(Z, "hmm", CLOCK).adder, {"sums", "fold"}),
    "hybrid converter": (
        lambda: hybrid_arithmetic(Z, "hmm", CLOCK).converter,
        {"quotient", "coefficients", "horner", "answer"},
    ),
}


@cache
def files(unit):
    return emit(UNITS[unit][0]().build(), "unit")


def instances(text):
    return set(re.findall(r"^  \w+ u_(\w+) \($", text, re.MULTILINE))


def cycles(text):
    return {int(cycle) for cycle in re.findall(r"_at(\d+)\b", text)}


@pytest.mark.parametrize("unit", UNITS)
def test_a_unit_is_made_of_its_algorithms_parts_and_each_says_what_it_is(unit):
    assert instances(files(unit)["unit.v"]) == {"timeline", *UNITS[unit][1]}
    for name, text in files(unit).items():
        heading = " ".join(re.findall(r"^// \| *(.*)", text, re.MULTILINE))
        assert "Computes " in heading and "Latency: " in heading, name
        # The exporter falls back on where a port leads, which would then follow its name directly.
        assert not re.search(r"\b(in|out) +\d+ \w+ (From|For|A register)", heading), name


@pytest.mark.parametrize("unit", ["pipelined", "fp2", "adder"])
def test_the_cycle_in_a_name_is_the_number_of_registers_since_the_start(unit):
    """In a unit without loops or streams, wires read their own cycle, and registers the one before."""
    checked = 0
    for text in files(unit).values():
        for cycle, sign, source in re.findall(r"\w+_at(\d+) (<?=) ([^;]*);", text):
            if read := cycles(source):
                assert read == {int(cycle) - (sign == "<=")}, source
                checked += 1
    assert checked > 20


def test_the_parts_of_a_multiplier_follow_one_another_up_to_its_latency():
    def schedule(part):
        heading = " ".join(re.findall(r"^// \| *(.*)", files("pipelined")[f"unit_{part}.v"], re.MULTILINE))
        found = re.search(r"Latency: (\d+) cycles?, .*? on cycle (\d+) .*? on cycle (\d+)", heading)
        return tuple(map(int, found.groups()))

    times = [schedule(part) for part in ("product", "quotient", "multiple", "final_sum")]
    assert all(latency == last - first for latency, first, last in times)
    ends = [last for _, _, last in times]
    assert (times[0][1], ends, ends[-1] + 1) == (0, sorted(ends), UNITS["pipelined"][0]().latency)


def test_the_segments_of_a_large_sum_are_modules_and_still_multiply(monkeypatch, exercise):
    def segments(texts):
        return [name for text in texts.values() for name in instances(text) if name.startswith("bits_")]

    monkeypatch.setattr(hierarchy, "LARGEST_MODULE", 10**6)
    plan = montgomery.plan(P, CLOCK, 100)
    assert not segments(emit(plan.unit.build(), "unit"))
    monkeypatch.setattr(hierarchy, "LARGEST_MODULE", 10)
    assert segments(emit(plan.unit.build(), "unit"))
    pairs = [(P - 1, P - 1), (-(3**40), 5**26), (1, 0)]
    results = exercise(plan.unit, [(plan.unit.description.operations[0], pair) for pair in pairs], modulus=P)
    assert [result % P for result in results] == [a * b * plan.format.factor % P for a, b in pairs]
