"""The keys that a core can be built for. Points are the beats of a request, finite and in their groups."""

from typing import NamedTuple

Beats = tuple[int, ...]


class Groth16Key(NamedTuple):
    alpha: Beats
    beta: Beats
    gamma: Beats
    delta: Beats
    bases: tuple[Beats, ...]
    """The constant term's point, and then one for each public input."""


class VerifierKeys(NamedTuple):
    kzg_setup: Beats | None = None
    """[τ]₂."""
    groth16: Groth16Key | None = None
