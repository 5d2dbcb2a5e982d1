"""Multipliers alone: their rows, their measurement and their tables."""

import tempfile
from pathlib import Path
from typing import NamedTuple

import pairsmith
from benchmarks.markdown import area_cells, clock_cell, table
from benchmarks.paper_tables import Results
from benchmarks.steps import Figures, RunOptions, Saves, standing, synthesis_steps
from benchmarks.stopwatch import run_command
from benchmarks.yosys_run import Sources
from pairsmith.cores import catalog, registry
from pairsmith.cores.core import Multiplier
from pairsmith.curves import PolynomialField


class MultiplierRow(NamedTuple):
    field: str
    arch: str
    settings: str = ""
    """As `--set` takes them, with spaces between."""
    remark: str = ""

    @property
    def name(self) -> str:
        return ":".join(["multiplier", self.field, self.arch, *self.settings.split()])

    @property
    def arguments(self) -> list[str]:
        settings = [word for pair in self.settings.split() for word in ("--set", pair)]
        return [self.field, "--arch", self.arch, *settings]

    @property
    def command(self) -> str:
        return f"`pairsmith multiplier {' '.join(self.arguments)}`"

    def design(self) -> Multiplier:
        field = pairsmith.load_field(self.field)
        architecture = registry.multiplier_architecture(field, self.arch)
        settings = dict(pair.split("=") for pair in self.settings.split())
        return catalog.design_multiplier(
            field, architecture, catalog.multiplier_target(architecture, settings)
        )


_Row = MultiplierRow
_TERNARY_FORMS = (
    _Row("eta3-97", "karatsuba", "form=polynomial leaves=products"),
    _Row("eta3-97", "karatsuba", "form=polynomial leaves=comparisons"),
    _Row("eta3-97", "karatsuba"),
)
PAPERS = {
    "beuchat-multipliers": (
        _Row("eta3-97", "karatsuba", "form=polynomial leaves=products stages=7", "7 stages"),
        _Row("eta2-239", "karatsuba", "stages=5", "5 stages"),
        _Row("eta2-239", "karatsuba", "splits=5i,4,2", "Section II-A: more parts, contiguous or interleaved"),
    ),
    "page-smart-multipliers": (
        _Row("eta3-97", "serial", "digit=1", "102.21 µs on 4,136 slices; optimised, 50.68 µs on 8,733"),
        _Row("eta2-241", "serial", "digit=1", "96.63 µs on 4,920 slices; optimised, 37.32 µs on 10,139"),
        _Row("f3-97-ext6", "serial", "digit=1 extension=schoolbook", "1,843.71 µs on 10,854 slices"),
        _Row("f2-241-ext4", "serial", "digit=1 extension=schoolbook", "609.04 µs on 12,286 slices"),
        _Row("f3-97-ext6", "serial", "digit=1 extension=karatsuba", "proposed: 18 base products"),
        _Row("f2-241-ext4", "serial", "digit=1 extension=karatsuba", "proposed: 9 base products"),
    ),
    "fan-multipliers": (
        _Row("bn258", "hmm", remark="Algorithm 3 and Section 5: latency 20, interval 5"),
        _Row("bn258", "hmm-serial", remark="Algorithm 4, not built"),
        _Row("k8-239", "hmm", remark="the family of embedding degree 8, not built"),
        _Row("k8-239", "hmm-serial", remark="the same"),
        _Row("k24-639", "hmm", remark="the family of embedding degree 24, not built"),
        _Row("k24-639", "hmm-serial", remark="the same"),
    ),
    "mipmm-multipliers": (
        _Row("bn258", "mipmm", remark="pipelined: latency 35, 11 DSPs"),
        _Row("bn258", "mipmm-serial", remark="serial: 7 DSPs"),
    ),
}
"""By their places in docs/papers.md."""
_DEFAULTS = (
    _Row("eta3-97", "karatsuba"),
    _Row("eta2-239", "karatsuba"),
    _Row("eta3-97", "serial"),
    _Row("eta2-239", "serial"),
    _Row("bn254", "montgomery"),
    _Row("bls12-381", "montgomery"),
    _Row("bls12-381", "montgomery", "dsps=48"),
)
ROWS = tuple(dict.fromkeys([*_DEFAULTS, *_TERNARY_FORMS, *(row for rows in PAPERS.values() for row in rows)]))
_COLUMNS = ("Command", "Latency", "Interval", "DSPs", "Est. MHz", "LUTs", "Flip-flops", "In the paper")


def measure_multiplier(row: MultiplierRow, options: RunOptions, earlier: Figures) -> Saves:
    with tempfile.TemporaryDirectory() as work:
        run_command("multiplier", *row.arguments, "-o", folder := Path(work, "multiplier"))
        design, sources = row.design(), Sources.of(folder)
        figures = standing(earlier, sources)
        figures |= {"latency": design.latency, "interval": design.interval, "settings": dict(design.settings)}
        figures |= {"dsps": design.estimate.area.dsps, "model_luts": design.estimate.area.luts}
        figures["model_period_ps"] = round(design.estimate.period)
        yield figures
        if options.takes("simulate", stands="simulated" in figures):
            pairsmith.verify(folder, count=1)
            figures["simulated"] = True
            yield figures
        is_polynomial = isinstance(pairsmith.load_field(row.field), PolynomialField)
        yield from synthesis_steps(figures, sources, "xc4v" if is_polynomial else "xc7", options)


def blocks(results: Results) -> dict[tuple[str, str], str]:
    """A table is written once all its rows have figures."""
    places = {("docs/papers.md", name): (rows, _cells) for name, rows in PAPERS.items()}
    places["docs/performance.md", "multipliers"] = _DEFAULTS, _cells
    places["docs/polynomial.md", "forms"] = _TERNARY_FORMS, _form_cells
    texts = {}
    for place, (rows, cells_of) in places.items():
        if all(row.name in results for row in rows):
            cells = [cells_of(row, results[row.name]) for row in rows]
            texts[place] = table(cells, cells[0])
    return texts


def _cells(row: MultiplierRow, figures: Figures) -> dict[str, str]:
    cells = area_cells(figures) | {
        "Command": row.command,
        "Latency": f"{figures['latency']:,}{'' if figures.get('simulated') else '†'}",
        "Interval": f"{figures['interval']:,}",
        "DSPs": f"{figures['dsps']:,}" if figures["dsps"] else "",
        "Est. MHz": clock_cell(figures),
        "In the paper": row.remark,
    }
    return {column: cells[column] for column in _COLUMNS}


def _form_cells(row: MultiplierRow, figures: Figures) -> dict[str, str]:
    settings = figures["settings"]
    shape = f"`{settings['form']}`, `{settings['leaves']}`"
    return {
        "Form and leaves": shape if row.settings else f"{shape}: the default",
        "`splits`": f"`{settings['splits']}`",
        "The cost model's LUTs": f"{figures['model_luts']:,}",
        "LUT levels": settings["registers"].rpartition(",")[2],  # the last registers hold the product
        "Yosys's LUTs": area_cells(figures)["LUTs"],
    }
