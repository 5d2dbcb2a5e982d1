"""The ηT and Tate pairings on supersingular curves in characteristics 2 and 3.

The algorithms are those of Beuchat, Detrey, Estibals, Okamoto and Rodríguez-Henríquez, "Fast architectures
for the ηT pairing over small-characteristic supersingular elliptic curves" (2011). The final exponent is
exactly (q^k − 1)/#E(Fq).
"""

from pairsmith.formulas.eta.pairing import exponent_task, miller_loop, pairing_task

__all__ = ["exponent_task", "miller_loop", "pairing_task"]
