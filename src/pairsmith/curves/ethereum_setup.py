"""The first powers of τ from Ethereum's KZG ceremony, compressed, as in c-kzg-4844's trusted_setup.txt."""

from pairsmith.curves.loading import Curve, load_curve
from pairsmith.curves.prime import PrimeCurve

TAU_G1 = "ad3eb50121139aa34db1d545093ac9374ab7bca2c0f3bf28e27c8dcd8fc7cb42d25926fc0c97b336e9f0fb35e5a04c81"
TAU_G2 = (
    "b5bfd7dd8cdeb128843bc287230af38926187075cbfbefa81009a2ce615ac53d2914e5870cb452d2afaaab24f3499f72"
    "185cbfee53492714734429b7b38608e23926c911cceceac9a36851477ba4c60b087041de621000edc98edada20c1def2"
)


def suits_ethereum_setup(curve: PrimeCurve) -> bool:
    """Whether a curve has bls12-381's parameters and generators, under any name."""
    preset = load_curve("bls12-381")
    assert isinstance(preset, PrimeCurve)
    return curve.parameters == preset.parameters and curve.generators == preset.generators


def default_kzg_setup(curve: Curve) -> str | None:
    """The compressed [τ]₂, in hex, that a core for this curve gets without `--kzg-setup`."""
    return TAU_G2 if isinstance(curve, PrimeCurve) and suits_ethereum_setup(curve) else None
