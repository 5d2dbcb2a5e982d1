"""Curves and fields: read them, validate them and derive their constants."""

from pairsmith.curves.fields import Field, PolynomialField, PrimeField
from pairsmith.curves.loading import (
    Curve,
    curve_from_keys,
    field_from_keys,
    field_presets,
    is_preset,
    load_curve,
    load_field,
    presets,
)
from pairsmith.curves.maps import Isogeny
from pairsmith.curves.prime import PrimeCurve
from pairsmith.curves.supersingular import SupersingularCurve

__all__ = [
    "Curve",
    "Field",
    "Isogeny",
    "PolynomialField",
    "PrimeCurve",
    "PrimeField",
    "SupersingularCurve",
    "curve_from_keys",
    "field_from_keys",
    "field_presets",
    "is_preset",
    "load_curve",
    "load_field",
    "presets",
]
