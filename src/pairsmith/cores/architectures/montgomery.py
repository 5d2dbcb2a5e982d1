"""Montgomery processors for every BN and BLS12 curve. An architecture is a budget, not a machine."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

from pairsmith.cores.core import Architecture, Core, Options
from pairsmith.cores.filling import EngineSpace
from pairsmith.cores.prime import FORWARDING_SETTING, forwardings, prime_core
from pairsmith.cores.prime_design import AnyMultiplierPlan, ProcessorPlan
from pairsmith.cores.prime_filling import FillingSearch
from pairsmith.cores.prime_machines import MachineSearch, SearchSpace
from pairsmith.cores.prime_memory import fitted
from pairsmith.cores.prime_programs import TUNING_SETTINGS, ProgramTuning, ProgramVariants
from pairsmith.cores.settings import BUDGET_KEYS, MOST_DSPS, MOST_LUTS, integer
from pairsmith.cores.target import DEPTH_SETTING
from pairsmith.curves import Curve, PrimeCurve
from pairsmith.devices import Area, Part, in_luts_of
from pairsmith.errors import InputError
from pairsmith.formulas.prime import Style
from pairsmith.gateware import quadratic
from pairsmith.gateware.canonical import IntegerForm

_SETTINGS = {
    "dsps": "the budget of DSPs",
    "luts": "the budget of LUTs",
    "bram": "the budget of block RAM, in kbit",
    "terms": "integer products in one operation: 1, 2 for a·b ± c·d, or 3 for a whole product in Fp2",
    "interval": "the fewest cycles from one product to the next",
    **DEPTH_SETTING,
    "lanes": "instructions a cycle, 1 to 6: one for the multiplier and the rest for adders",
    "operands": "operands of a sum: 2 or 3",
    "contexts": "requests in flight, 1 to 8",
    **FORWARDING_SETTING,
    **TUNING_SETTINGS,
}
_MACHINE_KEYS = {"terms", "interval", "lanes", "operands", "contexts", "forwarding"}
_WIDTHS = ((1, 2), (1, 3), (2, 3), (3, 2), (3, 3), (4, 3), (5, 3))
"""Lanes and operands, in the order of the block RAM that their registers take."""


def _objection(curve: Curve) -> str | None:
    return None if isinstance(curve, PrimeCurve) else "it serves BN and BLS12 curves only"


def _space(curve: PrimeCurve, options: Options, contexts: tuple[int, ...]) -> SearchSpace:
    settings = options.settings

    def allowed(key: str, least: int, most: int, free: tuple[int, ...]) -> tuple[int, ...]:
        given = integer(settings, key, None, least, most)
        return free if given is None else (given,)

    widths = list(
        itertools.product(allowed("lanes", 1, 6, (1, 2, 3, 4, 5)), allowed("operands", 2, 3, (2, 3)))
    )
    space = SearchSpace(
        terms=allowed("terms", 1, quadratic.TERMS, (quadratic.TERMS, 2, 1)),
        widths=widths if {"lanes", "operands"} & settings.keys() else _WIDTHS,
        contexts=allowed("contexts", 1, 8, contexts),
        interval=integer(settings, "interval", None, 1, 1000),
        forwarding=forwardings(settings),
        clocks=list(options.clocks()),
        dispatches=bool(options.operations),
    )
    if space.forwarding[0]:
        if 1 not in space.contexts:
            raise InputError(
                "--set forwarding needs contexts=1: with more, a tick is longer than the path around"
            )
        space = replace(space, contexts=(1,))
    if lack := _lack_for_fp2(curve, space):
        if space.terms == (quadratic.TERMS,):
            raise InputError(f"--set terms={quadratic.TERMS} needs {lack}")
        return replace(space, terms=[terms for terms in space.terms if terms != quadratic.TERMS])
    return space


def _lack_for_fp2(curve: PrimeCurve, space: SearchSpace) -> str | None:
    if curve.beta != quadratic.BETA:
        return f"a curve with beta = {quadratic.BETA}"
    if not space.widths_for(quadratic.TERMS):
        return "operands=3"
    return "interval=1" if space.least_interval > 1 else None


def _room(curve: PrimeCurve, part: Part, *, whole_part: bool = False) -> EngineSpace:
    return EngineSpace.in_part(part, IntegerForm(curve.p).data_bits, is_buffered=True, whole_part=whole_part)


def _budget(size: Area, curve: PrimeCurve, options: Options) -> Area:
    """The size's own, as the settings change it, and no more than an engine's share of the part."""
    settings, default = options.settings, in_luts_of(options.family.lut_inputs, size, lut_inputs=6)
    luts = integer(settings, "luts", default.luts, 0, MOST_LUTS)
    budget = Area(
        luts=luts,
        ffs=max(size.ffs, 2 * luts),
        dsps=integer(settings, "dsps", default.dsps, 0, MOST_DSPS),
        bram_kbits=integer(settings, "bram", default.bram_kbits, 0, 1_000_000),
    )
    if (part := options.part) is None:
        return budget
    count = options.cores or 1
    return budget.cut_to(_room(curve, part, whole_part=True).share(count) if count > 1 else part.capacity)


def _refusal(options: Options, budget: Area, least: Area) -> InputError:
    """Say what to raise, and to how much."""
    options.check_fit(least)
    least = replace(least, luts=max(least.luts, -(-least.ffs // 2)))
    short = {key: name for key, name in BUDGET_KEYS.items() if name in least.excess(budget)}
    given = " and ".join(f"{key}={getattr(budget, name)}" for key, name in short.items())
    needed = " ".join(f"--set {key}={getattr(least, name)}" for key, name in short.items())
    return InputError(f"no core for this curve fits {given}; the least that would do is {needed}")


def _design(size: Area, contexts: tuple[int, ...], curve: Curve, options: Options) -> Core:
    assert isinstance(curve, PrimeCurve)
    budget, space = _budget(size, curve, options), _space(curve, options, contexts)
    programs = ProgramVariants(curve, options, ProgramTuning.read(options.settings))

    def style_of(terms: int) -> Style:
        return programs.style(inverter=True, two_term_product=terms == 2, quadratic=terms == quadratic.TERMS)

    if options.cores is None and options.part:
        room = _room(curve, options.part)
        if filling := FillingSearch(programs, style_of, budget, space, room).best():
            # From here on it is a lone core with every choice given, so its settings build it again.
            share = replace(budget.cut_to(room.share(filling.engines)), dsps=filling.multiplier.dsps)
            given = {**options.settings, **_choices(options, share, filling.design, filling.multiplier)}
            return _design(size, contexts, curve, replace(options, settings=given, cores=1))

    # The machine is the same whatever the checks, so that they can be compared. One that is given needs room
    # only for the checks that it runs.
    checks = options.checks if options.settings.keys() >= _MACHINE_KEYS else "full"
    is_shared = bool(options.part and (options.cores or 1) > 1)
    search = MachineSearch(
        curve, lambda terms: programs.pairing(checks, style_of(terms)), budget, space, is_shared
    )
    if (found := fitted(programs, search, style_of)) is None:
        raise _refusal(options, budget, search.least())
    (_, design, multiplier), style, _ = found
    program, tuning = programs.best(style, design.machine, lambda each: not design.area(each).excess(budget))
    chosen = {**_choices(options, budget, design, multiplier), **tuning._asdict()}
    lacking = tuple(key for key, name in BUDGET_KEYS.items() if name in search.lacking())
    return replace(prime_core(curve, options, design, program, chosen), lacking=lacking)


def _choices(
    options: Options, budget: Area, design: ProcessorPlan, multiplier: AnyMultiplierPlan
) -> dict[str, str]:
    """The settings that fix a machine."""
    chosen = {
        **{key: getattr(budget, name) for key, name in BUDGET_KEYS.items()},
        "terms": multiplier.terms,
        "interval": multiplier.interval,
        **options.clocks()[design.clock],
        "lanes": len(design.lanes),
        "operands": design.lanes[0][1],
        "contexts": design.contexts,
        "forwarding": design.forwarding,
    }
    return {key: str(value) for key, value in chosen.items()}


def _candidates(budget: Area, contexts: tuple[int, ...], _: Curve) -> Iterator[Mapping[str, str]]:
    for fewer in contexts[1:]:
        yield {"contexts": str(fewer)}
    for share in (0.35, 0.5, 0.7):
        yield {"dsps": str(round(budget.dsps * share))}
    yield {"depth": "6"}
    for lanes, operands in _WIDTHS[:3]:
        yield {"lanes": str(lanes), "operands": str(operands)}


def _architecture(name: str, device: str, budget: Area, contexts: tuple[int, ...] = (1,)) -> Architecture:
    limits = f"{budget.dsps} DSPs, {budget.luts:,} LUTs and {budget.bram_kbits:,} kbit"
    summary = f"the fastest Montgomery processor within {limits}, as in {device}"
    design = partial(_design, budget, contexts)
    return Architecture(
        name,
        summary,
        _SETTINGS,
        _objection,
        design,
        partial(_candidates, budget, contexts),
        budget=budget,
        takes_operations=True,
    )


ARCHITECTURES = (
    _architecture("small", "an Artix-7 35T", Area(20_800, 41_600, 48, 1_800)),
    _architecture("medium", "a Zynq-7020", Area(53_200, 106_400, 220, 4_900)),
    _architecture("large", "a Kintex-7 325T", Area(203_800, 407_600, 790, 16_000), contexts=(8, 4, 2, 1)),
)
