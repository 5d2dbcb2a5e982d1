import json
from itertools import pairwise, product
from pathlib import Path

import pytest

from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.formulas.eta import exponent_task, miller_loop, pairing_task
from pairsmith.formulas.eta.checks import residues
from pairsmith.formulas.eta.inversion import addition_chain
from pairsmith.formulas.evaluate import Evaluated

FILES = sorted((Path(__file__).parents[2] / "vectors").glob("eta*.json"))


def parameter(path):
    is_large = int(path.stem.split("-")[1].rstrip("abmp")) > 241
    return pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * is_large)


@pytest.mark.parametrize("pairing", ["eta", "tate"])
@pytest.mark.parametrize("path", [parameter(path) for path in FILES])
def test_every_form_of_the_formulas_gives_the_known_answer(path, pairing):
    keys = json.loads(path.read_text())
    case = keys.pop("cases")[0]
    curve = curve_from_keys(keys)
    request = tuple(Evaluated(curve.field.decode(int(beat, 16))) for beat in case["input"])
    replies = [pairing_task(curve, pairing).run(request)]
    for published, roots in product((False, True), repeat=2):
        loop = miller_loop(curve, pairing, published)
        task = exponent_task(curve, loop, range(loop.results), roots, checked=False)
        replies.append(task.run(loop.run(request)))
    for reply in replies:
        assert [hex(curve.field.encode(element.value)) for element in reply.elements] == case[pairing]


@pytest.mark.parametrize(
    ("name", "roots"),
    [("eta2-7a", False), ("eta2-7b", False), ("eta3-5p", False), ("eta3-5p", True), ("eta3-5m", True)],
)
def test_a_residue_is_zero_exactly_on_the_curve(name, roots, curve_file):
    curve = load_curve(curve_file(name))
    elements = [
        curve.field.context(list(each)) for each in product(range(curve.characteristic), repeat=curve.m)
    ]
    on_curve = 0
    for x, y in product(elements, repeat=2):
        residue, _ = residues(curve, (Evaluated(x), Evaluated(y)) * 2, roots)
        assert residue.value.is_zero() == curve.equation.contains((x, y))
        on_curve += residue.value.is_zero()
    assert on_curve == curve.group_order - 1


@pytest.mark.parametrize(("target", "steps"), [(1, 0), (96, 7), (238, 10), (1998, 14)])
def test_addition_chains_are_short(target, steps):
    chain = addition_chain(target)
    assert (chain[0], chain[-1], len(chain) - 1) == (1, target, steps)
    assert all(later - earlier in chain for earlier, later in pairwise(chain))
