"""Units whose word is an element c0 + c1·u of Fp2 = Fp[u]/(u² + 1): two Montgomery words side by side."""

from pairsmith.gateware.quadratic.adder import adder
from pairsmith.gateware.quadratic.multiplier import BETA, TERMS, QuadraticMultiplierPlan, plans
from pairsmith.gateware.quadratic.subfield import on_subfield

__all__ = ["BETA", "TERMS", "QuadraticMultiplierPlan", "adder", "on_subfield", "plans"]
