"""The DMA stream, the clock crossing and the bank of engines, each around a core that computes nothing."""

import tempfile
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from amaranth.lib import wiring

from benchmarks import stand_in
from benchmarks.markdown import area_cells, table
from benchmarks.paper_tables import Results
from benchmarks.stand_in import StandIn
from benchmarks.steps import Figures, RunOptions, Saves, standing, synthesis_steps
from benchmarks.stopwatch import run_command
from benchmarks.yosys_run import Sources
from pairsmith.cores.ports import DmaBits
from pairsmith.export import verilog
from pairsmith.gateware.bus.crossing import Crossing
from pairsmith.gateware.bus.crossing_guard import CrossingGuard
from pairsmith.gateware.engines import EngineBank

BITS = 384
"""Those of an element of BLS12-381."""
TWO_CLOCKS = "two-clocks"
_TWO_CLOCKS_CORE = ("bn254", "--arch", "small", "--bus", "axi-lite", "--bus-mhz", "100")
_RATIOS = tuple(map(Fraction, ("1/4", "1/2", "1", "2", "4")))
_ENGINES = (4, 64)
_ALONE, _CROSSING, _GUARDED = "wrapper:none", "wrapper:crossing", "wrapper:crossing:axi-lite"


class Wrapper(NamedTuple):
    build: Callable[[], wiring.Component]
    cycles: Callable[[], dict[str, int]] | None = None


def _bank(count: int) -> EngineBank:
    return EngineBank(StandIn(BITS), count, contexts=1, wipe_cycles=1)


WRAPPERS = {
    _ALONE: Wrapper(lambda: StandIn(BITS)),
    **{
        f"wrapper:dma:{bits}": Wrapper(
            partial(stand_in.behind_dma, BITS, bits), partial(stand_in.dma_cycles, BITS, bits)
        )
        for bits in get_args(DmaBits)
    },
    _CROSSING: Wrapper(
        lambda: Crossing(StandIn(BITS)),
        lambda: {str(ratio): stand_in.crossing_cycles(BITS, ratio) for ratio in _RATIOS},
    ),
    _GUARDED: Wrapper(lambda: CrossingGuard(Crossing(StandIn(BITS)))),
    **{f"wrapper:engines:{count}": Wrapper(partial(_bank, count)) for count in _ENGINES},
}


def measure_wrapper(name: str, options: RunOptions, earlier: Figures) -> Saves:
    wrapper = WRAPPERS[name]
    with tempfile.TemporaryDirectory() as work:
        files = verilog.emit(wrapper.build(), "wrapped")
        sources = Sources(Path(work, "hdl"), "wrapped", list(files))
        sources.folder.mkdir()
        for file, text in files.items():
            (sources.folder / file).write_text(text, "utf-8")
        yield (figures := standing(earlier, sources))
        if wrapper.cycles and options.takes("simulate", stands="cycles" in figures):
            figures["cycles"] = wrapper.cycles()
            yield figures
        yield from synthesis_steps(figures, sources, "xc7", options)


def measure_two_clocks(options: RunOptions, earlier: Figures) -> Saves:
    """A whole core on a clock of its own."""
    with tempfile.TemporaryDirectory() as work:
        run_command("build", *_TWO_CLOCKS_CORE, "-o", folder := Path(work, "core"))
        yield (figures := standing(earlier, sources := Sources.of(folder)))
        yield from synthesis_steps(figures, sources, "xc7", options)


def blocks(results: Results) -> dict[tuple[str, str], str]:
    """A table is written once all its rows have figures."""
    dma = [f"wrapper:dma:{bits}" for bits in get_args(DmaBits)]
    banks = [f"wrapper:engines:{count}" for count in _ENGINES]
    places = {
        ("docs/dma.md", "wrapper"): ([_ALONE, *dma], partial(_dma_table, dma)),
        ("docs/clocks.md", "cycles"): ([_CROSSING], _crossing_cycles),
        ("docs/clocks.md", "area"): ([_ALONE, _CROSSING, _GUARDED, TWO_CLOCKS], _crossing_area),
        ("docs/engines.md", "wrapper"): ([_ALONE, *banks], _bank_table),
    }
    return {place: make(results) for place, (rows, make) in places.items() if set(rows) <= results.keys()}


def _beyond(whole: Figures, inner: Figures, count: int = 1) -> dict[str, str]:
    """The area cells of what a design has besides `count` of another."""
    if "area" not in whole or "area" not in inner:
        return area_cells(inner if "area" in whole else whole)
    keys = ("luts", "ffs", "dsps", "bram_kbits")
    return area_cells({"area": {key: whole["area"][key] - count * inner["area"][key] for key in keys}})


def _period(figures: Figures) -> dict[str, str]:
    return {"Est. period, ps": f"{figures['period_ps']:,}" if "period_ps" in figures else ""}


def _dma_table(rows: list[str], results: Results) -> str:
    cells = []
    for name in rows:
        figures, cycles = results[name], results[name].get("cycles", {})
        cells.append(
            {
                "`--dma-bits`": name.rpartition(":")[2],
                "Cycles for a pairing": str(cycles.get("pairing", "")),
                "Cycles for a `bls-verify`": str(cycles.get("bls-verify", "")),
            }
            | _beyond(figures, results[_ALONE])
            | _period(figures)
        )
    return f"{table(cells, _without_dsps(cells[0]))}\n\nThe areas leave out the stand-in's own."


def _without_dsps(columns: Iterable[str]) -> list[str]:
    return [column for column in columns if column != "DSPs"]


def _crossing_cycles(results: Results) -> str:
    cycles = results[_CROSSING].get("cycles", {})
    cells = {"Core's clock over the bus's": "Bus cycles for an element"}
    cells |= {str(ratio): str(cycles.get(str(ratio), "")) for ratio in _RATIOS}
    return table([cells], cells)


def _crossing_area(results: Results) -> str:
    core = results[TWO_CLOCKS]
    parts = {
        f"The crossing, for elements of {BITS} bits": _beyond(results[_CROSSING], results[_ALONE]),
        "On AXI-Lite only, RESULT and the count of owed replies": _beyond(
            results[_GUARDED], results[_CROSSING]
        ),
        f"All of `pairsmith build {' '.join(_TWO_CLOCKS_CORE)}`": area_cells(core),
    }
    text = table([{"Part": part} | cells for part, cells in parts.items()], ("Part", "LUTs", "Flip-flops"))
    if "bus_period_ps" not in core:
        return text
    core_mhz, bus_mhz = (1e6 / core[key] for key in ("period_ps", "bus_period_ps"))
    return (
        f"{text}\n\n`report` estimates {core_mhz:.0f} MHz for that core, and {bus_mhz:.0f} MHz for its bus."
    )


def _bank_table(results: Results) -> str:
    banks = {count: results[f"wrapper:engines:{count}"] for count in _ENGINES}
    cells = [
        {"Engines": str(count)} | _beyond(figures, results[_ALONE], count) | _period(figures)
        for count, figures in banks.items()
    ]
    return table(cells, _without_dsps(cells[0]))
