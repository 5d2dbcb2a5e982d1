"""Put a request to a core, and name the value that it refuses."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from pairsmith import reference
from pairsmith.curves import Curve, PrimeCurve
from pairsmith.errors import Fault, InputError
from pairsmith.export.manifest import CoreManifest
from pairsmith.flow.requests import Answer
from pairsmith.packets import PAIRING, PAIRING_PACKETS, Packets, Wire
from pairsmith.reference.operations import GT_ONE
from pairsmith.reference.requests import Request
from pairsmith.reference.wires import split, wire_refusal
from pairsmith.status import Status


class AnsweringCore(Protocol):
    """A simulated core, or the reference in its place."""

    curve: Curve
    manifest: CoreManifest

    def run(self, elements: Sequence[int], operation: str = PAIRING) -> Answer: ...


class BadValue(InputError):
    """A point or a scalar that its protocol does not allow. Some protocols call that a false verdict."""


class NamedPoint(NamedTuple):
    """The beats of a point, and what a refusal calls it."""

    name: str
    beats: Request


def prime_curve(core: AnsweringCore) -> PrimeCurve:
    """That of a core which has been found to suit its protocol."""
    assert isinstance(core.curve, PrimeCurve)
    return core.curve


def packets_of(core: AnsweringCore, operation: str) -> Packets:
    if operation == PAIRING:
        return PAIRING_PACKETS
    return reference.operation_packets(prime_curve(core), operation, core.manifest.load_keys())


def ask(core: AnsweringCore, operation: str, values: Sequence[tuple[str, Request]]) -> Request:
    """The reply to a request, of which each value has a name and beats."""
    request = [beat for _, beats in values for beat in beats]
    status, reply = core.run(request, operation)
    if status == Status.OK:
        return reply
    # The verdict is the core's. The reference only finds out which value it was about.
    for (name, _), (part, beats) in zip(values, split(packets_of(core, operation), request), strict=True):
        refusal = wire_refusal(prime_curve(core), part.wire, beats, name)
        if refusal and refusal.status == status:
            raise BadValue(f"the core refused the request with status {status}: {refusal.reason}")
    raise Fault(f"the core answered status {status}, {Status(status).text()}, which is not so")


def holds(core: AnsweringCore, operation: str, values: Sequence[tuple[str, Request]]) -> bool:
    """The verdict of an operation that gives one."""
    return ask(core, operation, values) == (1,)


def product_is_one(core: AnsweringCore, points: Sequence[tuple[str, Request]]) -> bool:
    """Run P, Q, P, Q, … on the core. Any power that it returns is 1 just when the product is."""
    return ask(core, PAIRING, points) == GT_ONE


def require_canonical(curve: PrimeCurve, point: NamedPoint) -> NamedPoint:
    if not all(map(curve.field.is_canonical, point.beats)):
        raise InputError(f"{point.name} has a coordinate that is not below the field's modulus")
    return point


def negated(curve: PrimeCurve, point: NamedPoint) -> NamedPoint:
    """The negative of a canonical point of G1."""
    x, y = point.beats
    return NamedPoint(point.name, (x, -y % curve.p))


def with_c1_first(beats: Request) -> Request:
    """A point of G2 in Ethereum's order on BN254 from the core's, or the reverse. Other values stay."""
    return (beats[1], beats[0], beats[3], beats[2]) if len(beats) == Wire.G2.beats else beats
