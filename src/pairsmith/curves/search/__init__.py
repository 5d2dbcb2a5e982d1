"""Find a curve near a size. Candidates come in a fixed order, so a search always finds the same one."""

from pairsmith.curves.search.prime import PrimeSearch
from pairsmith.curves.search.sizes import CurveSearch, find_near
from pairsmith.curves.search.supersingular import SupersingularSearch

__all__ = ["CurveSearch", "PrimeSearch", "SupersingularSearch", "find_near"]
