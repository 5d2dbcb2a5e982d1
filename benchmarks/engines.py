"""What several engines cost beside one, and how many fill a large part."""

import random
import tempfile
from pathlib import Path

import pairsmith
from benchmarks.markdown import table
from benchmarks.paper_tables import Results
from benchmarks.steps import Figures, RunOptions, Saves, exceeded, standing, synthesis_steps
from benchmarks.stopwatch import run_command
from benchmarks.yosys_run import Sources
from pairsmith.flow.requests import open_core
from pairsmith.flow.runs import Case, burst, play_all
from pairsmith.packets import PAIRING
from pairsmith.reference import operation_requests, random_pair

COUNT = 4
BANKS = {
    "engines:eta3-97": ("eta3-97", "--arch", "serial"),
    "engines:bls12-381": ("bls12-381", "--arch", "small"),
}
CARD = ("bls12-381", "--arch", "large", "--device", "xcvu9p", "--checks", "none")
CARDS = {"card:pairing": None, "card:bls-verify": "bls-verify", "card:all": "all"}
"""Each with its `--ops`."""
_MACHINE = ("terms", "interval", "lanes", "operands", "contexts")


def measure_bank(name: str, options: RunOptions, earlier: Figures) -> Saves:
    """One engine and `COUNT`."""
    measured = {}
    with tempfile.TemporaryDirectory() as work:
        for count in "1", str(COUNT):
            run_command("build", *BANKS[name], "--cores", count, "-o", folder := Path(work, count))
            manifest = pairsmith.read_manifest(folder)
            measured[count] = standing(earlier.get(count, {}), Sources.of(folder))
            measured[count] |= {"latency": manifest.latency, "interval": manifest.interval}
        yield measured
        for count, figures in measured.items():
            if options.takes("simulate", stands="simulated" in figures):
                _confirm_interval(Path(work, count), PAIRING)
                figures["simulated"] = True
                yield measured
            for _ in synthesis_steps(figures, Sources.of(Path(work, count)), "xc7", options):
                yield measured


def measure_card(name: str, options: RunOptions, earlier: Figures) -> Saves:
    """The schedule's figures for a full part. To simulate, it builds one of those engines alone."""
    ops = CARDS[name]
    arguments, operation = ([*CARD, "--ops", ops], "bls-verify") if ops else (CARD, PAIRING)
    with tempfile.TemporaryDirectory() as work:
        build = run_command("build", *arguments, "--cores", "max", "-o", card := Path(work, "card"))
        manifest, figures = pairsmith.read_manifest(card), standing(earlier, Sources.of(card))
        figures |= {"build": build, "cores": manifest.cores, "estimate": manifest.estimate.model_dump()}
        figures |= {"machine": [manifest.settings[key] for key in _MACHINE], "interval": manifest.interval}
        if ops:
            figures["verdict_interval"] = manifest.operations[operation].interval
        yield figures
        if options.takes("simulate", stands="engine_interval" in figures):
            settings = [word for pair in manifest.settings.items() for word in ("--set", "=".join(pair))]
            run_command("build", *arguments, *settings, "-o", engine := Path(work, "engine"))
            figures["engine_interval"] = _confirm_interval(engine, operation)
            yield figures


def _confirm_interval(folder: Path, operation: str) -> int:
    core, dice = open_core(folder), random.Random(0)
    manifest = core.manifest
    if operation == PAIRING:
        timed, code, request = manifest, 0, random_pair(core.curve, dice)
    else:
        timed = manifest.operations[operation]
        requests = operation_requests(core.curve, operation, manifest.load_keys(), dice, edges=False)
        code, request = timed.code, next(iter(requests.values()))
    case = Case(operation, request, core.expected(request, operation), code)
    play_all(core, [run := burst([case], timed.latency, timed.interval, manifest.cores)], workers=1)
    run.check_interval()
    return timed.interval


def blocks(results: Results) -> dict[tuple[str, str], str]:
    banks = [_bank_cells(name, results[name]) for name in BANKS if name in results]
    cards = [_card_cells(name, results[name]) for name in CARDS if name in results]
    pages = {("docs/engines.md", "banks"): banks, ("docs/engines.md", "cards"): cards}
    return {place: table(rows, rows[0]) for place, rows in pages.items() if rows}


def _bank_cells(name: str, figures: Results) -> dict[str, str]:
    one, many = figures["1"], figures[str(COUNT)]
    cells = {"Engine": f"{BANKS[name][0]} `{BANKS[name][-1]}`"}
    cells |= {
        label: f"{one[key]:,} → {many[key]:,}"
        for label, key in (("Latency", "latency"), ("Interval", "interval"))
    }
    for label, key in ("LUTs", "luts"), ("Flip-flops", "ffs"), ("Block RAM, kbit", "bram_kbits"):
        cells[label] = exceeded(one) or exceeded(many) if key == "luts" else ""
        if "area" in one and "area" in many:
            alone, whole = one["area"][key], many["area"][key]
            added = whole - COUNT * alone
            change = f"{'−' if added < 0 else '+'} {abs(added):,} ({abs(added) / (COUNT * alone):.1%})"
            cells[label] = f"{COUNT} × {alone:,} {change}"
    periods = [f"{each['period_ps']:,}" for each in (one, many) if "period_ps" in each]
    return cells | {"Est. period, ps": " → ".join(periods)}


def _card_cells(name: str, figures: Results) -> dict[str, str]:
    estimate, alone = figures["estimate"], figures.get("engine_interval")
    return {
        "Operations": f"`--ops {CARDS[name]}`" if CARDS[name] else "None",
        "Engines": str(figures["cores"]),
        ", ".join(f"`{key}`" for key in _MACHINE): ", ".join(figures["machine"]),
        "Cycles between pairings": f"{figures['interval']:,}",
        "Between `bls-verify` verdicts": f"{figures['verdict_interval']:,}" if CARDS[name] else "",
        "The last of those for one engine, simulated": f"{alone:,}" if alone else "",
        "Est. LUTs": f"{estimate['luts']:,}",
        "DSPs": f"{estimate['dsps']:,}",
        "Est. block RAM, kbit": f"{estimate['bram_kbits']:,}",
        "Build": f"{figures['build']['cpu_seconds']:g} s",
    }
