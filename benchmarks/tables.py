"""The recorded figures as Markdown."""

import statistics
from collections.abc import Iterable, Sequence

from benchmarks import paper_tables
from benchmarks.markdown import table
from benchmarks.paper_tables import Results
from benchmarks.rows import BIT_SERIAL, CURVE_CHECKS, Row

_OURS = (
    *("Latency", "Interval", "Full checks add", "A further pair adds"),
    *("LUTs", "Flip-flops", "DSPs", "Block RAM, kbit", "Depth", "Routed clock", "Build"),
)
_PEER = ("Peer", "Its cycles", "Its LUTs", "Its DSPs")
_HEADLINE_COLUMNS = ("Core", "Latency", "Interval", "LUTs", "DSPs", "Depth", *_PEER)
_PAPER = ("Paper's cycles", "Paper's slices", "Paper's DSPs", "Paper's MHz")


def blocks(rows: Sequence[Row], results: Results) -> dict[tuple[str, str], str]:
    """Every generated text, by its page and the name of its place there."""
    texts = {
        ("README.md", "figures"): headline_table(rows, results),
        ("docs/performance.md", "figures"): cores_table(rows, results),
    }
    for name in dict.fromkeys(row.table for row in rows if row.table):
        members = [row for row in rows if row.table == name]
        cells = [_cells(row, results.get(row.name, {})) for row in members]
        texts["docs/papers.md", name] = table(cells, ("Command", *_OURS, *_PAPER * members[0].as_published))
    texts |= {("docs/papers.md", name): text for name, text in paper_tables.blocks(results).items()}
    texts["docs/papers.md", "characteristics"] = characteristics(results)
    return texts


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
    if software := results.get("arkworks"):
        notes.append(
            f"In software on one of those cores, arkworks (py_arkworks_bls12381 {software['version']}) takes"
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
    return "\n\n".join([table(cells, ("Core", *_OURS, *_PEER)), *notes])


def headline_table(rows: Iterable[Row], results: Results) -> str:
    cells = [_cells(row, results[row.name]) for row in rows if row.headline and row.name in results]
    return table(cells, _HEADLINE_COLUMNS)


def _cells(row: Row, figures: Results) -> dict[str, str]:
    area, routed, build, peer = figures.get("area", {}), figures.get("routed"), figures.get("build"), row.peer
    latency, checked = figures.get("latency"), figures.get("checked_latency")
    return {
        "Core": ", ".join(filter(None, (f"{row.curve} `{row.arch}`", row.pairing, *row.settings))),
        "Command": row.command,
        "Latency": _number(latency) + ("†" if latency and not figures.get("simulated") else ""),
        "Interval": _number(figures.get("interval")),
        "Full checks add": f"{checked / latency - 1:.1%}" if checked else "",
        "A further pair adds": f"{figures['further_pair'] / latency:.1%}"
        if "further_pair" in figures
        else "",
        "LUTs": _number(area.get("luts")),
        "Flip-flops": _number(area.get("ffs")),
        "DSPs": _number(area.get("dsps")),
        "Block RAM, kbit": _number(area.get("bram_kbits")),
        "Depth": f"{area['depth']:g}" if area else "",
        "Routed clock": f"{routed['mhz']:g} MHz" if routed else "",
        "Build": f"{build['cpu_seconds']:g} s, {build['mib']:,} MiB" if build else "",
        "Peer": peer.name if peer else "",
        "Its cycles": _number(peer and peer.cycles),
        "Its LUTs": _number(peer and peer.luts),
        "Its DSPs": _number(peer and peer.dsps),
        "Paper's cycles": _number(peer and peer.cycles),
        "Paper's slices": _number(peer and peer.slices),
        "Paper's DSPs": _number(peer.dsps) if peer and peer.dsps else "",
        "Paper's MHz": _number(peer and peer.mhz),
    }


def _number(value: int | None) -> str:
    return "" if value is None else f"{value:,}"
