"""Prove a core's Verilog: that data cannot steer it, and that it keeps its bus's rules.

docs/security.md says exactly what that means.
"""

from pathlib import Path

from pydantic import BaseModel

from pairsmith.errors import Fault
from pairsmith.export.manifest import CoreManifest
from pairsmith.flow.cache import cached, read_sources
from pairsmith.flow.progress import Progress
from pairsmith.flow.proof.checker import PATIENCE_SECONDS, Checker, Counterexample, sby_command
from pairsmith.flow.proof.contracts import Contract, contract_of
from pairsmith.flow.proof.dependence import Dependence
from pairsmith.flow.proof.layers import Layer, read_layers
from pairsmith.flow.proof.model import Model
from pairsmith.flow.proof.paths import Separation, separate
from pairsmith.flow.synthesis import yosys_version
from pairsmith.flow.templates import render


class LayerProof(BaseModel):
    module: str
    role: str
    guarded_bits: int
    """Those of its handshakes, interrupts, addresses and enables. No path leads from data to any."""
    reveals_status: bool
    """Whether a reply's status is the one exception."""
    rules: list[str]
    """Each holds on every cycle of every run."""
    covers: dict[str, int]
    """For each, a cycle on which it was reached."""


class Proof(BaseModel):
    """What `prove` has shown, for each layer from the bus in to the engine."""

    top: str
    tool: str
    layers: list[LayerProof]


def trace_layers(
    folder: Path, manifest: CoreManifest, progress: Progress
) -> list[tuple[Layer, Contract, Separation, Checker | None]]:
    """Trace data through each layer, and prepare its model checker. This is the quick half of a proof."""
    progress("Reading the Verilog", None)
    traced = []
    for layer in read_layers(read_sources(folder, manifest.files), manifest.top):
        contract = contract_of(layer, manifest)
        progress(f"Tracing data through the {contract.role}", None)
        graph = Dependence(layer)
        separation = separate(layer, graph, set(contract.shared), contract.reveals_status)
        traced.append((layer, contract, separation, _checker(layer, contract, graph, separation)))
    return traced


def prove_core(folder: Path, manifest: CoreManifest, progress: Progress) -> Proof:
    sby_command()  # a missing tool is named before the long work
    proofs = []
    for layer, contract, separation, checker in trace_layers(folder, manifest, progress):
        progress(f"Proving the rules of the {contract.role}", None)
        proofs.append(
            LayerProof(
                module=layer.name,
                role=contract.role,
                guarded_bits=len(separation.guarded),
                reveals_status=contract.reveals_status,
                rules=checker.rules if checker else [],
                covers=_check(layer, checker) if checker else {},
            )
        )
    return Proof(top=manifest.top, tool=yosys_version(), layers=proofs)


def _checker(layer: Layer, contract: Contract, graph: Dependence, separation: Separation) -> Checker | None:
    if contract.rules is None:
        return None
    model = Model(layer, graph, separation, contract)
    inputs, outputs = (
        {name: len(bits) for name, bits in each.items()} for each in (model.inputs, model.outputs)
    )
    rules = render(f"rules/{contract.rules}.v", inputs=inputs, outputs=outputs, **contract.values)
    return Checker(model.as_json(), rules, deep=contract.is_deep)


def _check(layer: Layer, checker: Checker) -> dict[str, int]:
    """The cycle of each cover. A broken rule is reported before a missed cover, which it may have caused."""
    reached = {cover: cycle for cover in checker.covers if (cycle := checker.reach(cover)) is not None}
    # The farthest cover is about one request away, so this search lasts for several.
    outcome = checker.search(4 * max(reached.values(), default=0) + 1000) or checker.prove()
    if isinstance(outcome, Counterexample):
        trace = cached("trace", {"trace.vcd": outcome.vcd}, lambda work: None) / "trace.vcd"
        raise Fault(
            f"{layer.name} breaks the rule {outcome.rule} on cycle {outcome.cycle} of the trace {trace}"
        )
    if not outcome:
        raise Fault(f"the rules of {layer.name} were neither proved nor refuted in {PATIENCE_SECONDS} s")
    for cover in checker.covers:
        if cover not in reached:
            raise Fault(
                f"no run of {layer.name} was found to reach the cover {cover}, so its rules may be vacuous"
            )
    return reached
