"""The papers' smaller tables, ours beside theirs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from benchmarks.markdown import clock_cell, table
from benchmarks.rows import CURVE_CHECKS, FAN_ATE, FAN_R_ATE, MIPMM
from benchmarks.steps import exceeded
from pairsmith.flow import peers

Results = Mapping[str, Any]

# Beuchat et al. (2011), Tables II and III: additions and most operands of the map, then of its inverse.
FROBENIUS = {
    "eta3-97": ((106, 4), (96, 3)),
    "eta3-167": ((229, 5), (166, 3)),
    "eta3-193": ((234, 4), (192, 3)),
    "eta3-239": ((242, 4), (238, 3)),
    "eta3-313": ((558, 6), (312, 3)),
    "eta2-239": ((159, 3), (119, 2)),
    "eta2-313": ((195, 3), (156, 2)),
    "eta2-457": ((258, 3), (228, 2)),
    "eta2-557": ((752, 4), (688, 3)),
    "eta2-613": ((883, 4), (733, 3)),
    "eta2-691": ((932, 4), (849, 3)),
}
_EASY, _HARD = "final exponentiation, easy part", "final exponentiation, hard part"
_MIPMM_PRODUCT = 35
"""Its Table 1 counts products, and its total of 130,200 cycles is 35 for each."""


def blocks(results: Results) -> dict[str, str]:
    """Each text by the name of its place in docs/papers.md."""
    makers: dict[str, Callable[[Results], str]] = {
        "frobenius": _frobenius,
        "curve-check": _curve_check,
        "fan-routines": _fan,
        "mipmm-routines": _mipmm,
    }
    return {name: make(results) for name, make in makers.items()}


def _frobenius(results: Results) -> str:
    rows = [
        {
            "Field": name,
            "Map": ours["name"],
            "Paper's additions": str(additions),
            "Paper's operands": str(operands),
            "Additions": str(ours["additions"]),
            "Operands": str(ours["most_operands"]),
            "Additions, shared": str(ours["shared_additions"]),
            "Operands, shared": str(ours["shared_most_operands"]),
        }
        for name, theirs in FROBENIUS.items()
        for (additions, operands), ours in zip(theirs, results["frobenius"][name], strict=True)
    ]
    return table(rows, rows[0])


def _curve_check(results: Results) -> str:
    rows = []
    for row, unchecked in CURVE_CHECKS.items():
        ours, without = results[row.name], results[unchecked.name]
        pairs = {
            "Latency": (ours["checked_latency"], without["latency"]),
            "Interval": (ours["checked_interval"], without["interval"]),
        }
        if "area" in ours and "area" in without:
            pairs["LUTs"] = ours["area"]["luts"], without["area"]["luts"]
            pairs["Flip-flops"] = ours["area"]["ffs"], without["area"]["ffs"]
        cells = {
            "Command": row.command,
            "Est. MHz": f"{clock_cell(ours)}, from {clock_cell(without)}",
            "LUTs": exceeded(ours) or exceeded(without),
            "Flip-flops": "",
        }
        cells |= {key: f"{value:,} ({value / base - 1:+.1%})" for key, (value, base) in pairs.items()}
        rows.append(cells)
    return table(rows, ("Command", "Latency", "Interval", "Est. MHz", "LUTs", "Flip-flops"))


def _fan(results: Results) -> str:
    r_ate, ate = (results[row.name]["routines"] for row in (FAN_R_ATE, FAN_ATE))
    return _beside(
        [
            ("2T and its tangent", "220 + 196", _call(r_ate, "2T and its tangent")),
            ("T + Q and its chord", "342 + 120", _call(r_ate, "T + Q and its chord")),
            ("f²", "540", _call(r_ate, "f²")),
            ("f·l", "432", _call(r_ate, "f·l")),
            (
                "The final exponentiation; ours is to a cheaper multiple",
                "138,302",
                _stages(r_ate, _EASY, _HARD),
            ),
            ("All of `r-ate`", f"{peers.FAN.cycles:,}", _all_but(r_ate)),
            ("All of `ate`", f"{peers.FAN_ATE.cycles:,}", _all_but(ate)),
        ]
    )


def _mipmm(results: Results) -> str:
    ours = results[MIPMM.name]["routines"]
    tangent, chord, square, product = (
        _call(ours, name) for name in ("2T and its tangent", "T + Q and its chord", "f²", "f·l")
    )
    return _beside(
        [
            ("A doubling step", "3,979", tangent + square + product),
            ("An addition step", "3,385", chord + product),
            ("The Miller loop", "277,000", _stages(ours, "Miller loop")),
            ("The closing lines", f"{204 * _MIPMM_PRODUCT:,}", _stages(ours, "closing lines")),
            ("The powers p⁶ − 1 and p² + 1", f"{(579 + 768) * _MIPMM_PRODUCT:,}", _stages(ours, _EASY)),
            (
                "The power (p⁴ − p² + 1)/r; ours is to a cheaper multiple",
                f"{1813 * _MIPMM_PRODUCT:,}",
                _stages(ours, _HARD),
            ),
            (
                "Others",
                f"{356 * _MIPMM_PRODUCT:,}",
                _all_but(ours, "Miller loop", "closing lines", _EASY, _HARD),
            ),
        ]
    )


def _beside(rows: Sequence[tuple[str, str, int]]) -> str:
    cells = [{"Routine": name, "Paper's cycles": theirs, "Ours": f"{ours:,}"} for name, theirs, ours in rows]
    return table(cells, cells[0])


def _call(routines: Sequence[Results], name: str) -> int:
    """The cycles of one call in the Miller loop."""
    (routine,) = (each for each in routines if (each["stage"], each["name"]) == ("Miller loop", name))
    return round(routine["cycles"] / routine["calls"])


def _stages(routines: Sequence[Results], *stages: str) -> int:
    return sum(each["cycles"] for each in routines if each["stage"] in stages)


def _all_but(routines: Sequence[Results], *stages: str) -> int:
    return sum(each["cycles"] for each in routines) - _stages(routines, *stages)
