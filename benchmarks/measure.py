"""The measurements: of a row's core, of whole commands, and of a pairing in software."""

import json
import os
import platform
import random
import re
import subprocess
import sys
import tempfile
import time
import timeit
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pairsmith
from benchmarks.paper_tables import FROBENIUS
from benchmarks.rows import Row
from benchmarks.steps import Figures, RunOptions, Saves, exceeded, standing, synthesis_steps
from benchmarks.stopwatch import run_command
from benchmarks.yosys_run import Sources
from pairsmith.flow.requests import open_core
from pairsmith.flow.script import packet
from pairsmith.reference.requests import groups, random_pair


def measure_row(row: Row, options: RunOptions, earlier: Figures) -> Saves:
    """Build the row's core and take the steps."""
    with tempfile.TemporaryDirectory() as work:
        default = unchecked = Path(work, "default")
        build = run_command("build", *row.arguments, "-o", default)
        manifest = plain = pairsmith.read_manifest(default)
        if manifest.checks != "none":
            unchecked = Path(work, "unchecked")
            run_command("build", *row.arguments, "--checks", "none", "-o", unchecked)
            plain = pairsmith.read_manifest(unchecked)
        sources, is_prime = Sources.of(default), manifest.curve["family"] != "supersingular"
        figures = standing(earlier, sources, Sources.of(unchecked))
        figures |= {"build": build, "latency": plain.latency, "interval": plain.interval}
        figures["model_period_ps"] = manifest.estimate.period_ps
        if manifest.checks != "none":
            figures["checked_latency"] = manifest.latency
        if row.checked:
            figures["checked_interval"] = manifest.interval
        if row.as_published and is_prime:
            figures["routines"] = [routine.model_dump() for routine in pairsmith.schedule(unchecked).routines]
        yield figures

        if options.takes("simulate", stands="simulated" in figures):
            for folder in {default, unchecked}:
                pairsmith.verify(folder, count=1, quick=True)
            if is_prime:
                figures["further_pair"] = round((latency_of(unchecked, 8) - plain.latency) / 7)
            figures["simulated"] = True
            yield figures
        yield from synthesis_steps(
            figures, sources, manifest.estimate.family if is_prime else "xc4v", options
        )
        if row.device and not exceeded(figures) and options.takes("route", stands="routed" in figures):
            figures["routed"] = routed(sources, row.device)
            yield figures


def routed(sources: Sources, device: str) -> Figures:
    """From the netlist that this row's synthesis has left in its cache, if it has just run."""
    command = [sys.executable, "-m", "pairsmith", "report", sources.folder, "--route", device, "--json"]
    printed = subprocess.check_output(command, env={**os.environ, "PAIRSMITH_CACHE": str(sources.work)})
    return json.loads(printed)["routed"]


def measure_operations(arch: str, options: RunOptions, earlier: Figures) -> Saves:
    """The same as for a row, for bls12-381 with every operation and a Groth16 key of two public inputs."""
    with tempfile.TemporaryDirectory() as work:
        core, key = Path(work, "core"), Path(work, "key.json")
        key.write_text(groth16_texts("bls12-381", inputs=2)[0])
        build = run_command(
            "build", "bls12-381", "--arch", arch, "--ops", "all", "--groth16-key", key, "-o", core
        )
        manifest, sources = pairsmith.read_manifest(core), Sources.of(core)
        figures = standing(earlier, sources)
        figures |= {"build": build, "model_period_ps": manifest.estimate.period_ps}
        figures["operations"] = {
            name: {"latency": each.latency, "interval": each.interval}
            | ({"further": round((each.latencies[7] - each.latency) / 7)} if each.group else {})
            for name, each in manifest.operations.items()
        }
        yield figures
        if options.takes("simulate", stands="simulated" in figures):
            pairsmith.verify(core, count=1, quick=True)
            figures["simulated"] = True
            yield figures
        yield from synthesis_steps(figures, sources, "xc7", options)


def latency_of(folder: Path, pairs: int) -> int:
    core = open_core(folder)
    request = pairs * random_pair(core.curve, random.Random(0))
    (reply,) = core.simulation.play(packet(request), replies=1, patience=core.patience(request))
    return reply.last_cycle - reply.first_cycle + 1


def measure_blst() -> dict[str, Any]:
    """One BLS12-381 pairing on one thread: the best of five batches. The chia_rs wheel holds blst."""
    from chia_rs import G1Element, G2Element

    p, q, batch = G1Element.generator(), G2Element.generator(), 100
    seconds = min(timeit.repeat(lambda: p.pair(q), timer=time.process_time, number=batch, repeat=5)) / batch
    return {"microseconds": round(seconds * 1e6), "version": version("chia_rs")}


def measure_explore(plot: Path, *arguments: str) -> dict[str, float]:
    """Time a sweep from scratch, and keep its plot of that name."""
    with tempfile.TemporaryDirectory() as work:
        figures = run_command("explore", *arguments, "--estimate", "-o", work)
        plot.write_bytes(Path(work, plot.name).read_bytes())
    return figures


def measure_find() -> dict[str, Any]:
    return {words: run_command("find", *words.split()) for words in ("bn --bits 256", "bls12 --bits 384")}


def measure_frobenius() -> dict[str, Any]:
    return {name: [cost.model_dump() for cost in pairsmith.frobenius(name)] for name in FROBENIUS}


def measure_cost_model() -> dict[str, Any]:
    """The estimated and the synthesised LUTs of every multiplier that a sweep of eta2-239 tries."""
    with tempfile.TemporaryDirectory() as work:
        sweep = pairsmith.explore("eta2-239", work, multipliers=True, synthesise=sys.maxsize, jobs=1)
    for point in sweep.points:
        if point.error:
            raise pairsmith.Fault(f"{point.command}: {point.error}")
    return {f"{point.arch} {point.settings}": [point.estimated_luts, point.luts] for point in sweep.points}


def groth16_texts(curve_name: str, inputs: int = 1) -> list[str]:
    """A key, a proof and public inputs 1, 0, …, for which 2·11 = 2·3 + (1 + 1)·5 + 2·3 in the exponent."""
    dice = random.Random(0)
    bases = [(group, group.member(dice)) for group in groups(pairsmith.load_curve(curve_name))]

    def point(index: int, scalar: int) -> list[Any]:
        group, base = bases[index]
        beats = [str(beat) for beat in group.beats(group.equation.multiply(base, scalar))]
        return [beats[:2], beats[2:], ["1", "0"]] if index else [*beats, "1"]

    header = {"protocol": "groth16", "curve": curve_name.replace("-", "")}
    key = {"vk_alpha_1": point(0, 2), "vk_beta_2": point(1, 3), "vk_gamma_2": point(1, 5)}
    key |= {
        "vk_delta_2": point(1, 3),
        "nPublic": inputs,
        "IC": [point(0, max(n, 1)) for n in range(inputs + 1)],
    }
    proof = {"pi_a": point(0, 2), "pi_b": point(1, 11), "pi_c": point(0, 2)}
    return [json.dumps(document) for document in (header | key, header | proof, ["1", *["0"] * (inputs - 1)])]


def measure_groth16() -> dict[str, float]:
    """Time one proof on the simulated BLS12-381 core, after another has compiled the simulator."""
    with tempfile.TemporaryDirectory() as work:
        core, files = Path(work, "core"), [Path(work, name) for name in ("key", "proof", "public")]
        for file, text in zip(files, groth16_texts("bls12-381"), strict=True):
            file.write_text(text)
        pairsmith.build("bls12-381", core, arch="medium")
        run_command("check", "groth16", core, *files)
        return run_command("check", "groth16", core, *files)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of {processor}, {platform.system()}, Python {platform.python_version()}"
