import csv
import json
import shlex

import pytest
from distributed import LocalCluster

import pairsmith
from pairsmith.api.candidates import core_candidates


def read_table(folder):
    with (folder / "points.csv").open() as file:
        return list(csv.DictReader(file))


def test_explore_names_a_core_that_its_command_builds(command, curve_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = ["explore", curve_file("eta2-7a"), "--estimate", "--arch", "serial", "-j", 1, "-o"]
    assert command(*arguments, "first").status == 0
    sweep = (tmp_path / "first").rename(tmp_path / "moved sweep")
    arguments.append(sweep.name)
    rows = read_table(sweep)
    assert len(rows) > 1
    assert {(row["area"], row["error"]) for row in rows} == {("estimated", "")}
    assert (sweep / "pareto.png").read_bytes().startswith(b"\x89PNG")

    journal = (sweep / "pairsmith-journal.jsonl").read_text()
    budget = min(int(row["luts"]) for row in rows)
    best = json.loads(command(*arguments, "--max-luts", budget, "--json").out)["best"]
    assert best["luts"] == budget
    assert command(*arguments, "--max-luts", budget - 1).status == 1
    assert (sweep / "pairsmith-journal.jsonl").read_text() == journal

    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    assert command(*shlex.split(best["command"])[1:]).status == 0
    manifest = pairsmith.read_manifest("DIR")
    assert (manifest.latency, manifest.interval) == (best["latency"], best["interval"])


def test_another_format_replaces_the_plots(command, curve_file, tmp_path):
    curves = curve_file("eta2-7a"), curve_file("eta3-5p")
    arguments = [
        "explore",
        *curves,
        "--estimate",
        "--arch",
        "serial",
        "--set",
        "digit=1,2",
        "-j",
        1,
        "-o",
        tmp_path,
    ]
    assert "eta3-5p: The fastest that fits" in command(*arguments).out
    assert command(*arguments, "--plot", "SVG").status == 0
    assert sorted(path.name for path in tmp_path.glob("*.??g")) == ["fields.svg", "pareto.svg"]
    assert [row["curve"] for row in read_table(tmp_path)] == ["eta2-7a"] * 2 + ["eta3-5p"] * 2


def test_explore_tries_other_splits_for_a_core():
    candidates = core_candidates(pairsmith.load_curve("eta2-239"), "eta2-239", ["karatsuba"], None, None)
    assert len({each.settings["splits"] for each in candidates if "splits" in each.settings}) > 2


def test_explore_runs_on_a_dask_cluster(curve_file, tmp_path):
    with LocalCluster(
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address=None,
    ) as cluster:
        address = cluster.scheduler_address
        found = pairsmith.explore(
            curve_file("eta2-7a"), tmp_path, multipliers=True, synthesise=0, cluster=address
        )
        assert cluster.scheduler.n_tasks >= len(found.points) > 1
    assert not any(point.error for point in found.points)
    assert found.best.interval == 1


def test_report_refuses_before_it_synthesises(command, curve_file, tmp_path):
    pairsmith.multiplier(curve_file("eta2-7a"), tmp_path, hdl="vhdl")
    assert "--hdl verilog" in command("report", tmp_path).refusal()
    assert "did you mean 'xc4v'" in command("report", tmp_path, "--family", "xc4").refusal()
    assert "unknown part" in command("report", tmp_path, "--route", "xc9").refusal()
    assert "no open router" in command("report", tmp_path, "--route", "xc7a35t").refusal()
    assert "does not go with" in command("report", tmp_path, "--route", "85k", "--family", "xc7").refusal()


def test_report_warns_of_edits(command, curve_file, tmp_path):
    pairsmith.multiplier(curve_file("eta2-7a"), tmp_path, name="toy")
    (tmp_path / "toy.v").unlink()
    status, _, err = command("report", tmp_path)
    assert (status, err.splitlines()[0]) == (1, "warning: edited since the build: toy.v (missing)")


@pytest.mark.slow
@pytest.mark.parametrize("family", ["xc4v", "xc6v", "xc7", "ecp5"])
def test_a_reports_units_add_up(command, curve_file, tmp_path, family):
    pairsmith.build(curve_file("eta2-7a"), tmp_path)
    found = json.loads(command("report", tmp_path, "--family", family, "--json").out)
    assert len(found["units"]) > 2
    for resource in ("luts", "ffs"):
        assert sum(unit[resource] for unit in found["units"].values()) == found[resource] > 100


@pytest.mark.slow
def test_routing_gives_a_clock_and_a_time(curve_file, tmp_path):
    manifest = pairsmith.multiplier(curve_file("eta2-7a"), tmp_path, arch="serial")
    routed = pairsmith.report(tmp_path, route="25k").routed
    assert routed.latency_us == pytest.approx(manifest.latency / routed.mhz, abs=0.001)


@pytest.mark.slow
@pytest.mark.parametrize("part", ["25k", "45k", "85k"])
def test_a_core_with_dsps_and_block_rams_routes_on_each_part(part, curve_file, tmp_path):
    pairsmith.build(curve_file("bn-toy"), tmp_path, arch="small", device="25k")
    found = pairsmith.report(tmp_path, route=part)
    assert found.dsps and found.bram_kbits and found.routed.mhz > 50


@pytest.mark.slow
def test_explore_measures_the_most_promising(curve_file, tmp_path):
    found = pairsmith.explore(curve_file("eta2-7a"), tmp_path, multipliers=True, synthesise=1)
    (measured,) = (point for point in found.points if point.area == "measured")
    assert measured.depth > 0
    assert [row["area"] for row in read_table(tmp_path)].count("measured") == 1
