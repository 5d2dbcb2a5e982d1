import pytest

from pairsmith.cores.catalog import core_options
from pairsmith.cores.registry import multiplier_architecture
from pairsmith.curves import load_curve, load_field
from pairsmith.errors import InputError


@pytest.mark.parametrize(
    ("curve", "choice", "ending"),
    [
        ("bls12-381", {"pairing": "weil"}, "'weil'; choose from optimal-ate"),
        ("bls12-381", {"pairing": "rate"}, "'rate'; choose from optimal-ate"),
        ("bls12-381", {"pairing": "R_ate"}, "r-ate does not apply to bls12-381; choose from optimal-ate"),
        ("bn254", {"pairing": "etat"}, "'etat'; choose from optimal-ate, r-ate, ate"),
        ("bn254", {"pairing": "optimal"}, "did you mean 'optimal-ate'?"),
        ("eta3-97", {"pairing": "optimal"}, "'optimal'; choose from eta, tate"),
        ("eta3-97", {"checks": "ful"}, "'ful'; choose from curve, none"),
        ("bn254", {"checks": "ful"}, "did you mean 'full'?"),
    ],
)
def test_a_refusal_offers_only_this_curves_values(curve, choice, ending):
    with pytest.raises(InputError) as refusal:
        core_options(load_curve(curve), **choice)
    assert str(refusal.value).endswith(ending)


def test_choices_may_be_in_any_case():
    options = core_options(load_curve("bn258"), arch="MIPMM_serial", pairing="R_Ate", checks=" Curve")
    assert (options.arch, options.pairing, options.checks) == ("mipmm-serial", "r-ate", "curve")


@pytest.mark.parametrize("arch", ["hmm-serial", "HMM_serial", "montgomery"])
def test_a_multiplier_is_not_a_core(arch):
    with pytest.raises(InputError, match=r"it is a multiplier, .*; these do: small, medium, large$"):
        core_options(load_curve("bn254"), arch)


@pytest.mark.parametrize("arch", ["small", "medium", "Large"])
def test_a_core_is_not_a_multiplier(arch):
    with pytest.raises(InputError, match=r"it is a pairing core, .*; these do: montgomery$"):
        multiplier_architecture(load_field("bn254"), arch)
