"""What the formulas may assume of a machine. A style changes the cost of a pairing, never its value."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    inverter: bool = False
    """Whether `Element.inverse` is there. Without it, inversion is a power, by Fermat."""
    two_term_product: bool = False
    """Whether a·b + k·c·d costs one product, which makes schoolbook the cheapest way in Fp2."""
    quadratic: bool = False
    """Whether an element is one of Fp2, not of Fp."""
    squarings: int = 4
    """The most cyclotomic squarings in one routine. More take fewer cycles and more ROM."""
    published: bool = False
    """On a BN curve, whether each pairing runs its own loop, step by step as Fan et al. print it."""
    batch: int = 1
    """The most pairs of a `pairing` request that share one loop's squarings. Each takes registers."""
    tests_beats: bool = False
    """Whether `pairing` must itself find beats that are not canonical. That needs a selector."""
    tables: bool = True
    """Whether a constant point's lines and multiples are computed beforehand. They take data memory."""
    is_multiplier_bound: bool = False
    """Whether even a short routine keeps the multiplier busy. Short ones take less ROM."""
