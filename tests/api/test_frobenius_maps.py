import json

import pytest

import pairsmith
from benchmarks.paper_tables import FROBENIUS


@pytest.mark.parametrize("name", FROBENIUS)
def test_the_counts_before_sharing_are_the_papers(name):
    costs = pairsmith.frobenius(name)
    assert tuple((cost.additions, cost.most_operands) for cost in costs) == FROBENIUS[name]
    for cost in costs:
        assert cost.shared_most_operands <= cost.most_operands
        if name.startswith("eta3"):  # a sum of trits is a LUT for each of its two bits
            assert cost.luts == 2 * cost.shared_additions < 2 * cost.additions


def test_the_command_takes_curves_and_fields(command):
    status, out, _ = command("frobenius", "eta3-97", "f2-241-ext4")
    assert (status, out.count("cube root"), out.count("square root")) == (0, 1, 1)
    listed = json.loads(command("frobenius", "eta3-97", "--json").out)
    assert listed == {"eta3-97": [cost.model_dump() for cost in pairsmith.frobenius("eta3-97")]}
    assert "bn254 has a prime field" in command("frobenius", "eta3-97", "bn254").refusal()
