"""An operation: a function of the language's values, whose annotations give its request and its reply."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, get_args, get_origin, get_type_hints, overload

from pairsmith.curves import Curve, PrimeCurve, load_curve
from pairsmith.errors import InputError
from pairsmith.formulas.evaluate import Evaluated
from pairsmith.formulas.flags import status_of
from pairsmith.formulas.prime.quadratic import tower_of
from pairsmith.formulas.prime.style import Style
from pairsmith.formulas.stage import PACKETS, in_stage
from pairsmith.formulas.task import Reply, Request, Task
from pairsmith.language.annotations import MOST_BEATS, ValueTree, ValueTuple, parts_of, taken_apart, tree_of
from pairsmith.language.mistakes import blamed_on
from pairsmith.language.request import Repeated, values_of
from pairsmith.language.scope import REFUSALS, OperationScope, entered
from pairsmith.language.wires import encoded, require_subgroups
from pairsmith.packets import COMPRESSED_WIRES, Packets, Wire, beats_of
from pairsmith.status import Status

Function = Callable[..., Any]
Examples = Callable[[PrimeCurve, Random], Iterable[Sequence[int]]]
PRIME_ONLY = "only BN and BLS12 curves have operations besides the pairing"
_EVALUATION = Style(inverter=True)


@dataclass(frozen=True, eq=False)
class Operation:
    name: str
    summary: str
    function: Function
    head: ValueTuple
    group: ValueTree | None
    reply: ValueTree
    make_examples: Examples | None = None

    @property
    def packets(self) -> Packets:
        return Packets(parts_of(self.head), parts_of(self.group) if self.group else (), parts_of(self.reply))

    def objection(self, curve: PrimeCurve) -> str | None:
        """Why the curve cannot have it, or None if it can."""
        packets = self.packets
        if curve.has_compression or all(
            w not in COMPRESSED_WIRES for _, w in packets.head + packets.group + packets.reply
        ):
            return None
        return "a compressed point needs three spare bits in a beat"

    def task(self, curve: PrimeCurve, style: Style) -> Task:
        packets = self.packets
        return Task(beats_of(packets.head), beats_of(packets.group), partial(self._reply, curve, style))

    def evaluate(self, curve: str | Path | Curve, beats: Sequence[int]) -> tuple[int, tuple[int, ...]]:
        """The status and the beats that a core answers, computed in Python. `curve` is as for `build`."""
        curve = load_curve(curve)
        if not isinstance(curve, PrimeCurve):
            raise InputError(f"{curve.name} cannot have {self.name}: {PRIME_ONLY}")
        if reason := self.objection(curve):
            raise InputError(f"{curve.name} cannot have {self.name}: {reason}")
        if not _are_beats(curve, beats):
            raise InputError(f"each beat of a request must be an integer from 0 to 2^{curve.beat_bits} - 1")
        status, zeros = int(Status.LENGTH), (0,) * beats_of(self.packets.reply)
        if self.packets.groups(len(beats)) is None:
            return status, zeros
        element = Evaluated(curve.field.context(0))
        reply = self.task(curve, _EVALUATION).run([element.whole(beat) for beat in beats])
        status = int(reply.status)  # type: ignore[arg-type]
        return status, zeros if status else tuple(map(int, reply.elements))

    def examples(self, curve: PrimeCurve, rng: Random) -> list[tuple[int, ...]]:
        """The requests that its author supplies."""
        with self._blamed():
            requests = [tuple(each) for each in self.make_examples(curve, rng)] if self.make_examples else []
            if not all(each and _are_beats(curve, each) for each in requests):
                raise ValueError(f"an example must be one or more integers of {curve.beat_bits} bits")
        return requests

    def _blamed(self) -> AbstractContextManager[None]:
        code = self.function.__code__
        return blamed_on(code.co_filename, code.co_firstlineno)

    def _reply(self, curve: PrimeCurve, style: Style, request: Request) -> Reply[Any]:
        passed = dict.fromkeys(REFUSALS, request.element.constant(1))
        with (
            self._blamed(),
            entered(OperationScope(tower_of(curve, style), request.element, passed)),
            in_stage(self.function, self.name),
        ):
            groups = [Repeated[Any](self.group, request)] if self.group else []
            result = self.function(*values_of(self.head, request.head), *groups)
            if not all(each.is_folded for each in groups):
                raise TypeError(f"{self.name} must fold its repeated groups")
            require_subgroups()
            values = zip(parts_of(self.reply), taken_apart(self.reply, result), strict=True)
            beats = tuple(beat for part, value in values for beat in encoded(part.wire, value))
            with in_stage(status_of, PACKETS, "conversion of the reply"):
                return Reply(beats, status_of(passed).exported())


def _are_beats(curve: PrimeCurve, beats: Sequence[object]) -> bool:
    return all(isinstance(beat, int) and 0 <= beat < 1 << curve.beat_bits for beat in beats)


@overload
def operation(function: Function, /) -> Operation: ...
@overload
def operation(*, examples: Examples | None = None) -> Callable[[Function], Operation]: ...
def operation(function: Function | None = None, /, *, examples: Examples | None = None) -> Any:
    """Make an operation of a function. It takes the function's name, with `-` for `_`.

    `examples` takes a curve and a `random.Random`, and gives requests for the bench and for `verify`.
    """
    if function is None:
        return lambda function: replace(operation(function), make_examples=examples)
    name = function.__name__.replace("_", "-")
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 40:
        raise TypeError(
            "an operation's name is up to 40 lower-case letters, digits and single `_`, from a letter"
        )
    hints = get_type_hints(function, include_extras=True)
    head, group = [], None
    for parameter in inspect.signature(function).parameters.values():
        if group or parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            raise TypeError(f"the parameters of {name} must be plain ones, and only the last can be Repeated")
        if get_origin(hint := hints.get(parameter.name)) is Repeated:
            group = tree_of(*get_args(hint), parameter.name)  # type: ignore[call-arg]
        else:
            head.append(tree_of(hint, parameter.name))
    summary = " ".join(inspect.cleandoc(function.__doc__ or "").split("\n\n")[0].split())
    made = Operation(
        name, summary, function, ValueTuple(tuple, tuple(head)), group, tree_of(hints.get("return"), "result")
    )
    _check_packets(name, made.packets, has_groups=group is not None)
    return made


def _check_packets(name: str, packets: Packets, has_groups: bool) -> None:
    request = packets.head + packets.group
    if not (packets.group if has_groups else request) or not packets.reply:
        raise TypeError(f"{name} needs at least one value in its request, in any group, and in its reply")
    if max(map(beats_of, (packets.head, packets.group, packets.reply))) > MOST_BEATS:
        raise TypeError(f"the head, a group and the reply of {name} may each have {MOST_BEATS} beats at most")
    if any(len({part.name for part in parts}) < len(parts) for parts in (request, packets.reply)):
        raise TypeError(f"two values of {name} have one name")
    if any(part.wire is Wire.UNIFORM for part in packets.reply):
        raise TypeError(f"{name} cannot reply with a Uniform; use Fp")
