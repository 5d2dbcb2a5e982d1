"""Requests to try a built-in operation with."""

from random import Random

from pairsmith.curves import PrimeCurve
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.reference.group_requests import group_edges
from pairsmith.reference.operations import SIGNATURE_SIDES, operation_packets, side_and_job
from pairsmith.reference.packet_requests import packet_edges, random_request
from pairsmith.reference.requests import Request
from pairsmith.reference.verifier_requests import openings, proofs, signatures


def operation_requests(
    curve: PrimeCurve, name: str, keys: VerifierKeys, rng: Random, edges: bool
) -> dict[str, Request]:
    """Requests by label. One or two valid ones come first, and the very first is of the least length.

    A verifier's first is true, except Groth16's under a sound key on a curve of full size.
    """
    packets = operation_packets(curve, name, keys)
    if name in SIGNATURE_SIDES:
        usual, special = signatures(curve, SIGNATURE_SIDES[name], rng)
    elif name == "kzg-verify" and keys.kzg_setup:
        usual, special = openings(curve, keys.kzg_setup, rng)
    elif name == "groth16-verify" and keys.groth16:
        usual, special = proofs(curve, keys.groth16, rng)
    else:
        usual = {"random": random_request(curve, packets, rng)}
        if packets.group:
            usual["random, 2 groups"] = random_request(curve, packets, rng, groups=2)
        special = group_edges(curve, *side_and_job(name), rng) if edges else {}
    return usual | special | packet_edges(curve, packets, rng) if edges else usual
