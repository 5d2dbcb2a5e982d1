"""A curve of a family, near a size."""

from pairsmith import curves
from pairsmith.cores import registry
from pairsmith.cores.core import MultiplierArchitecture
from pairsmith.curves.families import MODULI, prime_at, unsupported_family
from pairsmith.curves.search import CurveSearch, PrimeSearch, SupersingularSearch, find_near
from pairsmith.errors import InputError, notify, one_of
from pairsmith.flow.progress import Progress, silent

_CHARACTERISTICS = {"eta2": 2, "eta3": 3}
_EASY_Z = (1 << 64) + 1
"""A multiplier that cannot fold this z objects to the family."""


def find(family: str, bits: int, *, arch: str | None = None, progress: Progress = silent) -> curves.Curve:
    """A curve of the family `bn`, `bls12`, `eta2` or `eta3`, over a field of about this many bits.

    With `arch`, it is one that this architecture can serve. Raises `InputError` if no size near that has a
    curve, or after a minute of search.
    """
    families = (*MODULI, *_CHARACTERISTICS)
    if other := unsupported_family(family):
        raise InputError(f"the family {other} is not supported; choose from {', '.join(families)}")
    family = one_of("family", family, families)
    multipliers, cores = registry.multiplier_architectures(), registry.architectures()
    arch = None if arch is None else one_of("--arch", arch, [*cores, *multipliers])
    multiplier = multipliers.get(arch or "")

    progress("Searching", None)
    curve = find_near(_search(family, multiplier), bits)
    if arch in cores and (reason := cores[arch].objection(curve)):
        if not multiplier:
            raise InputError(f"--arch {arch} does not suit the family {family}: {reason}")
        notify(f"this curve is for `pairsmith multiplier --arch {arch}`; as for the pairing core, {reason}")
    return curve


def _search(family: str, multiplier: MultiplierArchitecture | None) -> CurveSearch:
    """One for a field that the multiplier, if any, can serve."""
    sample: curves.Field
    if family in _CHARACTERISTICS:
        sample = curves.PolynomialField(_CHARACTERISTICS[family], (1, 1))
    else:
        sample = curves.PrimeField(prime_at(family, "p", _EASY_Z), _EASY_Z, MODULI[family])
    if multiplier and (reason := multiplier.objection(sample)):
        raise InputError(f"--arch {multiplier.name} does not suit the family {family}: {reason}")
    if family in _CHARACTERISTICS:
        return SupersingularSearch(_CHARACTERISTICS[family])
    if multiplier and multiplier.folds:
        return PrimeSearch(family, lambda field: multiplier.objection(field) is None)
    return PrimeSearch(family)
