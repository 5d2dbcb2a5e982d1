import json
import re
from pathlib import Path

import pytest

import pairsmith
from benchmarks import measure, tables
from benchmarks.rows import BIT_SERIAL, CURVE_CHECKS, ROWS, Row
from pairsmith.cores import catalog, registry

ROOT = Path(__file__).parent.parent
MULTIPLIERS = re.findall(
    r"^\| `pairsmith multiplier ([^`]+)` \|((?: [\d,]+ \|)+)",
    (ROOT / "docs/papers.md").read_text("utf-8"),
    re.M,
)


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
    texts = tables.blocks(ROWS, results)
    docs = "".join(text for (page, _), text in texts.items() if page != "README.md")
    assert docs.count("| 999 |") == len(ROWS) - len(CURVE_CHECKS)
    assert "| 1,000† | 999 | 250 | 4 | 4 |" in docs
    assert "| 1.2% | 45.6% |" in texts["docs/papers.md", "fan"]
    assert "3.0 times the cycles of characteristic 3, on 0.50 times the LUTs: 1.5 times" in docs


@pytest.mark.parametrize(("arguments", "figures"), MULTIPLIERS)
def test_the_papers_multipliers_are_as_their_page_says(arguments, figures):
    name, _, arch, *settings = arguments.split()
    field = pairsmith.load_field(name)
    architecture = registry.multiplier_architecture(field, arch)
    target = catalog.multiplier_target(architecture, dict(setting.split("=") for setting in settings[1::2]))
    design = catalog.design_multiplier(field, architecture, target)
    stated = [int(cell.replace(",", "")) for cell in figures.split("|")[:-1]]
    assert stated == [design.latency, design.interval, design.estimate.area.dsps][: len(stated)]


def test_area_is_kept_only_while_the_design_is_the_same(curve_file):
    row = Row(str(curve_file("eta2-7a")), "serial")
    area = {"luts": 1234, "tool": "Yosys 0.0"}
    fresh = measure.measure_row(row, (), {"design": "another", "area": area, "simulated": True})
    assert not {"area", "simulated"} & fresh.keys()
    again = measure.measure_row(row, (), fresh | {"area": area})
    table = tables.cores_table([row], {row.name: again, "machine": "a toy"})
    mhz = round(1e6 / again["model_period_ps"])
    assert f"| {again['latency']:,}† | {again['interval']:,} | {mhz}‡ |" in table
    assert "| 1,234 |" in table
    assert "Measured on a toy, Yosys 0.0." in table
