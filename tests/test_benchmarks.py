import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

from benchmarks import measure, multipliers, stand_in, steps, tables, wrappers, yosys_run
from benchmarks.__main__ import run_row
from benchmarks.markdown import area_cells, clock_cell
from benchmarks.results import ResultsFile
from benchmarks.rows import BIT_SERIAL, CURVE_CHECKS, ROWS, Row
from benchmarks.steps import RunOptions
from benchmarks.yosys_run import Limits, Sources

ROOT = Path(__file__).parent.parent


def test_the_pages_show_the_recorded_figures():
    results = json.loads((ROOT / "benchmarks" / "results.json").read_text())
    for (page, name), text in tables.blocks(ROWS, results).items():
        assert f"<!-- {name} -->\n{text}\n<!-- end of {name} -->" in (ROOT / page).read_text("utf-8")


def test_each_row_stands_once_with_what_follows_from_it():
    figures = {"latency": 1000, "interval": 999, "checked_latency": 1012, "further_pair": 456}
    figures |= {"model_period_ps": 5000, "period_ps": 4000, "area": {"luts": 100, "ffs": 9, "tool": "Yosys"}}
    recorded = json.loads((ROOT / "benchmarks" / "results.json").read_text())
    results = recorded | {row.name: recorded[row.name] | figures for row in ROWS}
    results[BIT_SERIAL[1].name] |= {"latency": 3000, "area": {"luts": 50, "tool": "Yosys"}}
    results["bn254:small"] |= {"simulated": False}
    texts = tables.blocks(ROWS, results)
    docs = "".join(text for (page, _), text in texts.items() if page != "README.md")
    assert docs.count("| 999 |") == len(ROWS) - len(CURVE_CHECKS)
    assert docs.count("| 1,000† | 999 | 250 | 4 | 4 |") == 1
    assert "| 1.2% | 45.6% |" in texts["docs/papers.md", "fan"]
    assert "3.0 times the cycles of characteristic 3, on 0.50 times the LUTs: 1.5 times" in docs


@pytest.mark.parametrize(
    "row", [row for rows in multipliers.PAPERS.values() for row in rows], ids=lambda row: row.name
)
def test_the_papers_multipliers_are_as_their_page_says(row):
    design, page = row.design(), (ROOT / "docs/papers.md").read_text("utf-8").replace("†", "")
    counts = filter(None, (design.latency, design.interval, design.estimate.area.dsps))
    assert f"| {row.command} | {' | '.join(f'{count:,}' for count in counts)} |" in page


def test_area_is_kept_only_while_the_design_is_the_same(curve_file):
    row, nothing = Row(str(curve_file("eta2-7a")), "serial"), RunOptions(steps=())
    area = {"luts": 1234, "tool": "Yosys 0.0"}
    (fresh,) = measure.measure_row(row, nothing, {"design": "another", "area": area, "simulated": True})
    assert not {"area", "simulated"} & fresh.keys()
    (again,) = measure.measure_row(row, nothing, fresh | {"area": area})
    table = tables.cores_table([row], {row.name: again, "machine": "a toy"})
    mhz = round(1e6 / again["model_period_ps"])
    assert f"| {again['latency']:,}† | {again['interval']:,} | {mhz}‡ |" in table
    assert "| 1,234 |" in table
    assert "Measured on a toy, Yosys 0.0." in table


def test_a_digest_ignores_comments_and_spacing_and_nothing_else():
    plain = '(* note = "a // b" *) assign x = y / z;'
    commented = '// A "header".\n(* note = "a // b" *) /* and\nmore */ assign  x =\n  y / z; // the end'
    assert steps.digest(commented) == steps.digest(plain)
    changed = [
        plain.replace(*change) for change in (("// b", "// c"), ("y /", "y *"), ("assign x", "assignx"))
    ]
    assert len({steps.digest(text) for text in (plain, *changed)}) == 4


@pytest.fixture
def yosys_runs(monkeypatch):
    """The families that were synthesised for, by a Yosys that runs out of time on the 7-series."""
    families = []

    def run(sources, family, limits):
        families.append(family)
        if family == "xc7" and limits.minutes == 60:
            return {"seconds": 3600, "exceeded": "60 min"}, {}
        return {"seconds": 5}, {"area": {"luts": len(family)}} | (
            {"period_ps": 4000} if family == "xc7" else {}
        )

    monkeypatch.setattr(steps, "run_yosys", run)
    return families


def test_a_run_past_a_limit_is_shown_and_repeated_only_on_request(yosys_runs):
    figures = {"model_period_ps": 5000}
    assert len(list(steps.synthesis_steps(figures, None, "xc4v", RunOptions()))) == 2
    assert (area_cells(figures)["LUTs"], clock_cell(figures)) == ("4", "200‡ (over 60 min)")
    list(steps.synthesis_steps(figures, None, "xc4v", RunOptions()))
    list(steps.synthesis_steps(figures, None, "xc4v", RunOptions(resume=True)))
    assert yosys_runs == ["xc4v", "xc7", "xc4v"]
    list(steps.synthesis_steps(figures, None, "xc4v", RunOptions(resume=True, retry=True, limits=Limits(90))))
    assert (area_cells(figures)["LUTs"], clock_cell(figures), yosys_runs[3:]) == ("4", "250", ["xc7"])
    (prime,) = steps.synthesis_steps({}, None, "xc7", RunOptions())
    assert area_cells(prime)["LUTs"] == "over 60 min"


@pytest.fixture
def results(tmp_path):
    """A copy of the results and the pages."""
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    (tmp_path / "benchmarks").mkdir()
    for name in "README.md", "benchmarks/results.json":
        shutil.copy(ROOT / name, tmp_path / name)
    return ResultsFile(tmp_path)


def test_a_run_that_is_cut_off_keeps_its_finished_steps_and_resumes(results, monkeypatch):
    monkeypatch.setattr(tables, "blocks", lambda *_: {})
    starts = []

    def measure_toy(options, earlier):
        starts.append(earlier)
        yield {"cycles": 1}
        if len(starts) == 1:
            raise KeyboardInterrupt

    def run(source, *chosen):
        return run_row("toy", measure_toy, RunOptions(chosen, resume=True), results, source)

    with pytest.raises(KeyboardInterrupt):
        run("old", "simulate")
    assert run("old", "simulate") == '{"cycles": 1}'
    assert run("old", "simulate") == "is up to date"
    assert starts == [{}, {"cycles": 1}]
    assert "is up to date" not in (run("old", "route"), run("new", "route"))


def test_every_multiplier_and_wrapper_has_its_place_in_a_page(results):
    settings = {"form": "toeplitz", "leaves": "products", "splits": "2,2", "registers": "4,9"}
    figures = {
        "latency": 1,
        "interval": 1,
        "dsps": 0,
        "model_luts": 7,
        "model_period_ps": 1,
        "settings": settings,
    }
    names = [*(row.name for row in multipliers.ROWS), *wrappers.WRAPPERS, wrappers.TWO_CLOCKS]
    luts = {name: 700_001 + 1000 * index for index, name in enumerate(names)}
    area = dict.fromkeys(("luts", "ffs", "dsps", "bram_kbits"), 0)
    luts |= {"wrapper:none": 0, "wrapper:crossing": 1}
    results.record({name: figures | {"area": area | {"luts": luts[name]}} for name in names})
    luts["wrapper:crossing:axi-lite"] -= 1
    pages = "".join(page.read_text("utf-8") for page in (results.root / "docs").glob("*.md"))
    assert not [name for name in names if luts[name] and f"| {luts[name]:,} |" not in pages]


@pytest.mark.parametrize(
    ("limits", "shown"), [(Limits(minutes=1e-6), "1e-06 min"), (Limits(gib=0.01), "0.01 GiB")]
)
def test_a_yosys_run_ends_at_either_limit(limits, shown, tmp_path):
    took, found = yosys_run.run_yosys(Sources(tmp_path / "hdl", "top", ["top.v"]), "xc7", limits)
    assert (took["exceeded"], found) == (shown, {})


@pytest.mark.slow
def test_a_wrapper_is_synthesised_and_timed():
    *_, figures = wrappers.measure_wrapper("wrapper:none", RunOptions(), {})
    assert figures["area"]["ffs"] == wrappers.BITS + 8
    assert figures["period_ps"] > 0
    assert figures["yosys"]["synthesise"]["seconds"] > 0


@pytest.mark.slow
def test_the_wrappers_cycles_are_as_their_pages_say():
    cycles = stand_in.dma_cycles(wrappers.BITS, 32)
    assert f"| 32 | {cycles['pairing']} | {cycles['bls-verify']} |" in (ROOT / "docs/dma.md").read_text(
        "utf-8"
    )
    crossing = (stand_in.crossing_cycles(wrappers.BITS, Fraction(2) ** power) for power in range(-2, 3))
    assert f"| {' | '.join(map(str, crossing))} |" in (ROOT / "docs/clocks.md").read_text("utf-8")
