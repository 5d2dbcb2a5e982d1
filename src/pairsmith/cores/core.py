"""What an architecture is asked for, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from amaranth.lib import wiring

    from pairsmith.compiler.activity import Activity
    from pairsmith.curves import Curve, Field


@dataclass(frozen=True)
class Options:
    """The choices of `build`, already checked against the curve, with every default filled in."""

    arch: str
    pairing: str
    checks: str
    exact: bool
    settings: Mapping[str, str]
    """The `--set` pairs. Their keys are known; the architecture checks their values."""
    as_published: bool = False


@dataclass(frozen=True)
class Area:
    """A cost model's estimate. LUTs have four inputs in characteristics 2 and 3, and otherwise six."""

    luts: int
    dsps: int = 0
    bram_kbits: int = 0


@dataclass(frozen=True)
class Core:
    """A pairing core, ready to export. `top` has the stream ports under their public names."""

    top: "wiring.Component"
    data_bits: int
    latency: int
    interval: int
    settings: Mapping[str, str]
    """The value of every `--set` key, whether it was given or derived."""
    busy: Mapping[str, float]
    """For each arithmetic unit, the share of cycles on which it works."""
    area: Area
    activity: Callable[[], "Activity"]
    """Works out what each unit does on each cycle of a request."""
    gt_power: int | None = None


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
    area: Area


@dataclass(frozen=True)
class MultiplierArchitecture:
    """A named way to build multipliers for some fields."""

    name: str
    summary: str
    settings: Mapping[str, str]
    objection: Callable[["Field"], str | None]
    """Why it cannot serve a field, or None if it can."""
    design: Callable[["Field", Mapping[str, str]], Multiplier]
    candidates: Callable[["Field"], Iterable[Mapping[str, str]]] = lambda _: ()
    folds: bool = False
    """Whether it needs a z near a power of two."""
