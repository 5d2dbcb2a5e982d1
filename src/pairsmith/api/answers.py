"""The answers that `build` works out for a folder's bench, and for `verify` where it has no reference."""

import random
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pairsmith import reference
from pairsmith.api.operation_choice import Choice
from pairsmith.cores.core import Options
from pairsmith.curves import Curve, PrimeCurve
from pairsmith.export.known_answers import KnownAnswer
from pairsmith.packets import USERS_CODES

if TYPE_CHECKING:
    from pairsmith.language import Operation

RANDOM_ANSWERS = 2


def pairing_answers(curve: Curve, options: Options, gt_power: int | None) -> list[KnownAnswer]:
    dice = random.Random(0)
    requests = [reference.random_pair(curve, dice) for _ in range(RANDOM_ANSWERS)]
    return [
        KnownAnswer(
            request, *reference.expected_reply(curve, request, options.pairing, "none", gt_power or 1)
        )
        for request in requests
    ]


def built_in_answers(curve: Curve, choice: Choice) -> dict[str, list[KnownAnswer]]:
    """One for each, from the reference."""
    answers = {}
    for name in choice.built_in:
        assert isinstance(curve, PrimeCurve)
        request, *_ = reference.operation_requests(curve, name, choice.keys, random.Random(0), False).values()
        answers[name] = [
            KnownAnswer(request, *reference.expected_operation(curve, name, request, choice.keys))
        ]
    return answers


def program_answers(curve: Curve, choice: Choice) -> dict[str, list[KnownAnswer]]:
    """What each of a user's operations makes of its examples and of other requests."""
    own = [each for code, each in choice.operations.items() if code in USERS_CODES]
    return {each.name: list(_evaluated(curve, each)) for each in own}


def _evaluated(curve: Curve, operation: "Operation") -> Iterator[KnownAnswer]:
    assert isinstance(curve, PrimeCurve)
    dice, packets = random.Random(0), operation.packets
    usual = {f"example {n}": tuple(each) for n, each in enumerate(operation.examples(curve, dice), 1)}
    for number in range(1, RANDOM_ANSWERS + 1):
        usual[f"random request {number}"] = reference.random_request(curve, packets, dice, groups=number)
    for requests, is_edge in ((usual, False), (reference.packet_edges(curve, packets, dice), True)):
        for label, request in requests.items():
            status, reply = operation.evaluate(curve, request)
            yield KnownAnswer(request, int(status), tuple(reply), label, is_edge)
