import functools
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from pairsmith.errors import InputError
from pairsmith.flow.journal import Journal, open_executor
from pairsmith.flow.pareto import Budget, Point, front, most_promising
from pairsmith.flow.tools import find_tool


def test_a_sweep_resumes_after_a_kill_and_retries_failures(tmp_path):
    path, calls = tmp_path / "journal", []

    def job(number):
        calls.append(number)
        return {"inverse": 1 / number}

    def sweep():
        with ThreadPoolExecutor(1) as executor:
            jobs = {str(number): functools.partial(job, number) for number in (0, 1, 2)}
            return Journal(path).run(executor, jobs, lambda share: None)

    first = sweep()
    assert first == {
        "0": {"error": "ZeroDivisionError: division by zero"},
        "1": {"inverse": 1},
        "2": {"inverse": 0.5},
    }
    assert [Journal(path).recall(key) for key in "023"] == [None, {"inverse": 0.5}, None]
    lines = sorted(path.read_text().splitlines())
    path.write_text("\n".join(lines)[:-5])
    calls.clear()
    assert sweep() == first
    assert calls == [0, 2]
    calls.clear()
    sweep()
    assert calls == [0]


def test_a_process_that_dies_fails_only_its_own_job(tmp_path):
    jobs = {"dies": functools.partial(os._exit, 9), "lives": functools.partial(dict, luts=1)}
    with open_executor(1, None) as executor:
        done = Journal(tmp_path / "journal").run(executor, jobs, lambda share: None)
    assert "ProcessExpired" in done["dies"]["error"]
    assert done["lives"] == {"luts": 1}


def test_a_broken_tool_ends_the_sweep(tmp_path):
    jobs = {"job": functools.partial(find_tool, "no-such-tool")}
    with open_executor(1, None) as executor, pytest.raises(InputError, match="no-such-tool is not installed"):
        Journal(tmp_path / "journal").run(executor, jobs, lambda share: None)


def test_points_rank_by_front_then_by_what_was_asked():
    figures = {"fast": (10, 900, 8), "lean": (40, 100, 8), "beaten": (50, 200, 8), "no dsp": (90, 300, 0)}
    points = [
        Point(arch=name, settings="", command="", interval=interval, period_ps=1, luts=luts, dsps=dsps)
        for name, (interval, luts, dsps) in figures.items()
    ]
    points.append(
        Point(arch="failed", settings="", command="", interval=1, period_ps=1, luts=1, dsps=0, error="no")
    )

    def names(chosen):
        return [point.arch for point in chosen]

    assert names(front(points)) == ["fast", "lean", "no dsp"]
    assert names(most_promising(points, Budget(None, None))) == ["lean", "fast", "no dsp", "beaten"]
    assert names(most_promising(points, Budget(800, None))) == ["fast", "lean", "no dsp", "beaten"]
    assert names(most_promising(points, Budget(500, None))) == ["lean", "no dsp", "beaten"]
    assert names(most_promising(points, Budget(None, 0))) == ["no dsp"]
