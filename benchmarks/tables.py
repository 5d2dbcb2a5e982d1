"""The recorded figures as Markdown."""

import statistics
from collections.abc import Iterable, Sequence

import pairsmith
from benchmarks import engines, multipliers, paper_tables, proofs, wrappers
from benchmarks.markdown import area_cells, clock_cell, table
from benchmarks.paper_tables import Results
from benchmarks.rows import BIT_SERIAL, CURVE_CHECKS, OPERATION_SIZES, Row
from pairsmith.flow.peers import peers
from pairsmith.operations.catalog import BUILT_IN
from pairsmith.packets import PAIRING

_TIME = ("Est. MHz", "Est. latency, µs", "Est. interval, µs")
_OURS = (
    *("Latency", "Interval", *_TIME, "Full checks add", "A further pair adds"),
    *("LUTs", "Flip-flops", "DSPs", "Block RAM, kbit", "Build"),
)
_HEADLINE_COLUMNS = (
    "Core",
    *_TIME,
    "LUTs",
    "DSPs",
    "Peer",
    "Its device",
    "Its interval, µs",
    "Its LUTs",
    "Its DSPs",
)
_PAPER = ("Paper's cycles", "Paper's device", "Paper's MHz", "Paper's µs", "Paper's slices", "Paper's DSPs")
_HEADLINE_OPERATIONS = ("bls-verify", "kzg-verify", "groth16-verify")
_PEER_CURVES = {"eta3-97": "F(3^97)", "bn254": "254-bit BN", "bls12-381": "BLS12-381"}


def blocks(rows: Sequence[Row], results: Results) -> dict[tuple[str, str], str]:
    """Every generated text, by its page and the name of its place there."""
    texts = {
        ("README.md", "figures"): headline_table(rows, results),
        ("docs/performance.md", "figures"): cores_table(rows, results),
        ("docs/performance.md", "peers"): peers_table(rows),
    }
    for name in dict.fromkeys(row.table for row in rows if row.table):
        members = [row for row in rows if row.table == name]
        cells = [_cells(row, results.get(row.name, {})) for row in members]
        texts["docs/papers.md", name] = table(cells, ("Command", *_OURS, *_PAPER * members[0].as_published))
    texts |= {("docs/papers.md", name): text for name, text in paper_tables.blocks(results).items()}
    texts["docs/papers.md", "characteristics"] = characteristics(results)
    if sizes := {arch: results[f"ops:{arch}"] for arch in OPERATION_SIZES if f"ops:{arch}" in results}:
        texts["docs/operations.md", "figures"] = operations_table(
            sizes, results["bls12-381:medium"]["latency"]
        )
        texts["README.md", "operations"] = operation_cores_table(sizes, _HEADLINE_OPERATIONS)
    for module in (engines, multipliers, wrappers, proofs):
        texts |= module.blocks(results)
    return texts


def operations_table(sizes: Results, pairing: int) -> str:
    """Each operation's cycles, and under them the cores. `pairing` is one on `medium`, without checks."""

    def cells(name: str) -> Iterable[tuple[str, str]]:
        yield "Operation", f"`{name}`"
        for arch, figures in sizes.items():
            each = figures["operations"][name]
            further = f" + {each['further']:,}" if "further" in each else ""
            yield f"`{arch}`", f"{each['latency']:,}{further}{'' if figures.get('simulated') else '†'}"
            if arch == "medium":
                yield "`medium`, in pairings", f"{each['latency'] / pairing:.2f}"

    rows = [dict(cells(name)) for name in (PAIRING, *BUILT_IN)]
    return f"{table(rows, rows[0])}\n\n{operation_cores_table(sizes, ())}"


def operation_cores_table(sizes: Results, timed: Sequence[str]) -> str:
    """With the estimated time of some operations."""
    rows = []
    for arch, figures in sizes.items():
        cells = _cells(Row("bls12-381", arch), figures | figures["operations"]["pairing"])
        period = figures.get("period_ps", figures["model_period_ps"])
        times = {
            f"`{name}`, est. µs": _time(figures["operations"][name]["latency"] * period / 1e6)
            for name in timed
        }
        columns = ("LUTs", "DSPs") if timed else ("LUTs", "Flip-flops", "DSPs", "Block RAM, kbit", "Build")
        rows.append({"Core": f"{cells['Core']}, `--ops all`", "Est. MHz": cells["Est. MHz"], **times})
        rows[-1] |= {column: cells[column] for column in columns}
    return table(rows, rows[0])


def characteristics(results: Results) -> str:
    """Page and Smart's comparison, for a whole pairing."""
    three, two = (results.get(row.name, {}) for row in BIT_SERIAL)
    if not (three and two):
        return ""
    speed = two["latency"] / three["latency"]
    text = f"Characteristic 2 takes {speed:.1f} times the cycles of characteristic 3"
    if "area" in three and "area" in two:
        size = two["area"]["luts"] / three["area"]["luts"]
        text += f", on {size:.2f} times the LUTs: {speed * size:.1f} times the LUTs × latency"
    return f"{text}."


def cores_table(rows: Iterable[Row], results: Results) -> str:
    """The measured rows of no paper, and under them what all figures were taken with."""
    measured = [row for row in rows if row.name in results]
    figures = [results[row.name] for row in measured]
    tools = {each[step]["tool"] for each in figures for step in ("area", "routed") if step in each}
    notes = [f"Measured on {results['machine']}" + "".join(f", {tool}" for tool in sorted(tools)) + "."]
    if not all(each.get("simulated") for each in figures):
        notes.append("† The compiler's count, which the benchmark's run did not confirm in a simulator.")
    if not all("period_ps" in each or "routed" in each for each in figures):
        notes.append(
            "‡ The cost model's clock, where the row was not synthesised. It is the more hopeful estimate."
        )
    notes += [_routed(row, results[row.name]) for row in measured if "routed" in results[row.name]]
    if software := results.get("blst"):
        notes.append(
            f"In software on one of those cores, blst (in chia_rs {software['version']}) takes"
            f" {software['microseconds']:,} µs for a BLS12-381 pairing."
        )
    if sweep := results.get("explore"):
        notes.append(f"`pairsmith explore eta2-239 --checks none --estimate` takes {sweep['seconds']:g} s.")
    for arguments, search in results.get("find", {}).items():
        notes.append(f"`pairsmith find {arguments}` takes {search['seconds']:g} s.")
    if model := results.get("cost-model"):
        errors = [abs(estimate / measured - 1) for estimate, measured in model.values()]
        notes.append(
            f"Over the {len(errors)} multipliers of `pairsmith explore eta2-239 --multipliers`, the cost"
            f" model's LUTs differ from Yosys's by {statistics.mean(errors):.1%} on average, and by at most"
            f" {max(errors):.1%}."
        )
    if proof := results.get("groth16"):
        notes.append(
            f"`pairsmith check groth16` on bls12-381 `medium` takes {proof['seconds']:g} s once compiled."
        )
    cells = [_cells(row, results[row.name]) for row in measured if not row.table and row not in CURVE_CHECKS]
    return "\n\n".join([table(cells, ("Core", *_OURS)), *notes])


def _routed(row: Row, figures: Results) -> str:
    mhz = figures["routed"]["mhz"]
    return f"{row.command} routes at {mhz:g} MHz, so a pairing takes {_time(figures['latency'] / mhz)} µs."


def peers_table(rows: Iterable[Row]) -> str:
    """Those that are not the five papers' own."""
    papers = {row.peer for row in rows if row.table}
    cells = [
        {
            "Peer": peer.name,
            "Curve": label,
            "Device": peer.device,
            "Cycles": _number(peer.cycles),
            "MHz": _number(peer.mhz),
            "Interval, µs": _time(peer.microseconds),
            "LUTs": _number(peer.luts),
            "DSPs": _number(peer.dsps or None),
        }
        for name, label in _PEER_CURVES.items()
        for peer in peers(pairsmith.load_curve(name))
        if peer not in papers
    ]
    return table(cells, cells[0])


def headline_table(rows: Iterable[Row], results: Results) -> str:
    cells = [_cells(row, results[row.name]) for row in rows if row.headline and row.name in results]
    return table(cells, _HEADLINE_COLUMNS)


def _cells(row: Row, figures: Results) -> dict[str, str]:
    build, peer = figures.get("build"), row.peer
    # A row for a part is routed, and needs no estimate.
    period = None if row.device else figures.get("period_ps", figures.get("model_period_ps"))
    clock = row.mhz and f"{row.mhz} MHz"
    latency, checked = figures.get("latency"), figures.get("checked_latency")
    return {
        "Core": ", ".join(
            filter(None, (f"{row.curve} `{row.arch}`", row.pairing, row.device, clock, *row.settings))
        ),
        "Command": row.command,
        "Latency": _number(latency) + ("†" if latency and not figures.get("simulated") else ""),
        "Interval": _number(figures.get("interval")),
        "Est. MHz": clock_cell(figures) if period else "",
        "Est. latency, µs": _time(period and latency * period / 1e6),
        "Est. interval, µs": _time(period and figures["interval"] * period / 1e6),
        "Full checks add": f"{checked / latency - 1:.1%}" if checked else "",
        "A further pair adds": f"{figures['further_pair'] / latency:.1%}"
        if "further_pair" in figures
        else "",
        **area_cells(figures),
        "Build": f"{build['cpu_seconds']:g} s, {build['mib']:,} MiB" if build else "",
        "Peer": peer.name if peer else "",
        "Its device": f"{peer.device}, {peer.mhz} MHz" if peer and peer.mhz else "",
        "Its interval, µs": _time(peer and peer.microseconds),
        "Its LUTs": _number(peer and peer.luts),
        "Its DSPs": _number(peer.dsps) if peer and peer.dsps else "",
        "Paper's cycles": _number(peer and peer.cycles),
        "Paper's slices": _number(peer and peer.slices),
        "Paper's DSPs": _number(peer.dsps) if peer and peer.dsps else "",
        "Paper's device": peer.device if peer else "",
        "Paper's µs": _time(peer and peer.microseconds),
        "Paper's MHz": _number(peer and peer.mhz),
    }


def _number(value: int | None) -> str:
    return "" if value is None else f"{value:,}"


def _time(microseconds: float | None) -> str:
    return "" if not microseconds else f"{microseconds:.3g}" if microseconds < 100 else f"{microseconds:,.0f}"
