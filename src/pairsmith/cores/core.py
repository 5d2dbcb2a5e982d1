"""What an architecture is asked for, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from pairsmith.cores.target import Target
from pairsmith.devices import Area, in_luts_of
from pairsmith.packets import Packets

if TYPE_CHECKING:
    from amaranth.lib import wiring

    from pairsmith.compiler.activity import Activity
    from pairsmith.compiler.program import Program
    from pairsmith.curves import Curve, Field
    from pairsmith.formulas.loop import Loop
    from pairsmith.gateware.eta.modulo import DatapathPlan
    from pairsmith.gateware.eta.modulo.body import Role
    from pairsmith.language import Operation

MOST_ENGINES = 64


@dataclass(frozen=True, kw_only=True)
class Options(Target):
    """The choices of `build`, already checked against the curve, with every default filled in."""

    arch: str
    pairing: str
    checks: str
    exact: bool
    as_published: bool = False
    wipe: bool = True
    operations: Mapping[int, "Operation"] = field(default_factory=dict)
    """Those besides `pairing`, by code."""
    cores: int | None = 1
    """The engines behind the ports, or None for as many as the part has room for."""


@dataclass(frozen=True)
class Estimate:
    """What the cost model expects of a design."""

    area: Area
    lut_inputs: int
    """Of the LUTs that `area` counts: the family's, or in characteristics 2 and 3 always four."""
    period: float
    """In picoseconds."""
    mhz: float
    """The clock that it was pipelined for. Without `--mhz`, that is the folder's aim."""

    def area_in(self, lut_inputs: int) -> Area:
        """In LUTs of that size."""
        return in_luts_of(lut_inputs, self.area, self.lut_inputs)

    def check(self, target: Target) -> None:
        """Refuse a clock that the design cannot meet, or a part that cannot hold it."""
        target.check_clock(self.period)
        target.check_fit(self.area_in(target.family.lut_inputs))

    def plus(self, area: Area) -> "Estimate":
        """With more around it, which counts six-input LUTs."""
        return replace(self, area=self.area + in_luts_of(self.lut_inputs, area, 6))


@dataclass(frozen=True)
class BuiltOperation:
    """One operation of a core. Its figures are for its shortest request."""

    code: int
    summary: str
    packets: Packets
    latency: int
    interval: int
    latency_of: Callable[[int], int]
    """The latency of a request with this many groups."""
    receiving_ticks: int
    """From the taking of its first element to that of its last, both counted."""
    activity: Callable[[], "Activity"]


@dataclass(frozen=True)
class MillerDatapath:
    """A Miller loop that runs on units of its own, and not as a program."""

    loop: "Loop"
    plan: "DatapathPlan"
    latencies: Mapping["Role", int]
    """Of the units that take more than a cycle."""


@dataclass(frozen=True)
class Core:
    """A pairing core, ready to export. `top` has the stream ports under their public names."""

    top: "wiring.Component"
    data_bits: int
    packet_beats: tuple[int, int]
    """Those of a request for one pairing, and of its reply."""
    latency: int
    interval: int
    settings: Mapping[str, str]
    """The value of every `--set` key, whether it was given or derived."""
    busy: Mapping[str, float]
    """For each arithmetic unit, the share of cycles on which it works."""
    estimate: Estimate
    activity: Callable[[], "Activity"]
    """Works out what each unit does on each cycle of a request."""
    program: "Program"
    """What an engine's processor runs."""
    miller_datapath: MillerDatapath | None = None
    """If there is one, the program is only the final exponentiation."""
    gt_power: int | None = None
    wipe_cycles: int | None = None
    operations: Mapping[str, BuiltOperation] = field(default_factory=dict)
    """By name, with `pairing` first. Unless it is empty, `top` has the input `s_axis_tuser`."""
    contexts: int | None = None
    """The requests that an engine works on at once, unless all requests have one length and one latency."""
    engines: int = 1
    lacking: tuple[str, ...] = ()
    """The `--set` keys of the budgets that struck out an engine which might be faster."""

    def __post_init__(self) -> None:
        """Put the latency into the heading of the top module, which cannot work it out from its parts."""
        # Amaranth is slow to load, and listing the architectures does not need it.
        from pairsmith.gateware.description import describe
        from pairsmith.gateware.stream_ports import StreamPorts

        latency = f"{self.latency} cycles for one pairing, from its first beat in to its last beat out."
        if not isinstance(self.top, StreamPorts):
            latency = f"{self.top.latency} The core itself takes {latency}"
        describe(self.top, latency=latency)


@dataclass(frozen=True)
class Architecture:
    """A named way to build cores for some curves."""

    name: str
    summary: str
    settings: Mapping[str, str]
    """Each `--set` key, with a line on its meaning and values."""
    objection: Callable[["Curve"], str | None]
    """Why it cannot serve a curve, or None if it can. It answers at once."""
    design: Callable[["Curve", Options], Core]
    candidates: Callable[["Curve"], Iterable[Mapping[str, str]]] = lambda _: ()
    """The `--set` points that a sweep should try besides the default. It answers at once."""
    published: Callable[["Curve"], Mapping[str, str]] | None = None
    """If a paper built such a core, the `--set` values that `--as-published` fixes."""
    budget: Area | None = None
    """If it is a size, what it may take of a 7-series part."""
    takes_operations: bool = False


@dataclass(frozen=True)
class Multiplier:
    """A field multiplier alone, ready to export. `top` has a multiplier's public ports."""

    top: "wiring.Component"
    operand_bits: int
    latency: int
    interval: int
    settings: Mapping[str, str]
    layout: Mapping[str, object]
    """The manifest's keys that say how an operand holds a field element."""
    estimate: Estimate


@dataclass(frozen=True)
class MultiplierArchitecture:
    """A named way to build multipliers for some fields."""

    name: str
    summary: str
    settings: Mapping[str, str]
    objection: Callable[["Field"], str | None]
    """Why it cannot serve a field, or None if it can."""
    design: Callable[["Field", Target], Multiplier]
    candidates: Callable[["Field"], Iterable[Mapping[str, str]]] = lambda _: ()
    folds: bool = False
    """Whether it needs a z near a power of two."""
    budget: Area | None = None
    """If it takes one, the default."""
