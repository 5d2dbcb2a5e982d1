"""Folders with the real driver and library but no design, so that full-size curves cost seconds."""

import json
from pathlib import Path

from pairsmith import reference
from pairsmith.cores.core import BuiltOperation
from pairsmith.curves import load_curve
from pairsmith.export import contents
from pairsmith.export.folder import write_folder
from pairsmith.export.headers import GENERATOR
from pairsmith.export.known_answers import KnownAnswer
from pairsmith.export.manifest import CoreManifest
from pairsmith.export.operation_entries import KeysEntry, OperationEntry
from pairsmith.gateware.bus.registers import register_map
from pairsmith.operations.catalog import choose
from pairsmith.packets import PAIRING, PAIRING_PACKETS
from pairsmith.protocols.keys import load_verifier_keys

RELEASED = Path(__file__).parent.parent / "released/0.1.0/axi-lite/manifest.json"
LATENCY = 1000


def write_modelled_folder(folder, curve, ops=("all",), keys=None, **changes):
    manifest = modelled_manifest(curve, ops, keys, **changes)
    beats = {PAIRING: 6} | {name: each.beats for name, each in (manifest.operations or {}).items()}
    answers = {name: [KnownAnswer((1,) * count, 0, (1,))] for name, count in beats.items()}
    registers = register_map(manifest.data_bits, 1, bool(manifest.operations))
    return write_folder(folder, manifest, contents.core_files(manifest, answers, registers) | {"toy.v": ""})


def modelled_manifest(curve, ops=("all",), keys=None, **changes):
    """The core's name is `toy`. `changes` are keys of the manifest, such as `checks` or `bus`."""
    curve = load_curve(curve)
    keys = keys or load_verifier_keys(curve, None, None)[0]
    chosen = choose(curve, ops, keys, [])
    entries = {PAIRING: _entry(0, PAIRING_PACKETS)}
    for code, each in chosen.items():
        entries[each.name] = _entry(code, reference.operation_packets(curve, each.name, keys))
    estimate = {"family": "xc7", "luts": 1, "ffs": 1, "dsps": 1, "bram_kbits": 1, "period_ps": 5000}
    values = json.loads(RELEASED.read_text()) | {
        **{"generator": GENERATOR, "top": "toy", "files": ["toy.v"], "curve": dict(curve.keys())},
        **{"data_bits": curve.beat_bits, "pairing": "optimal-ate", "checks": "full", "gt_power": "1"},
        **{"latency": LATENCY, "wipe_cycles": 300, "mhz": 200.0, "estimate": estimate},
        **{"operations": entries if chosen else None, "verifier_keys": KeysEntry.of(keys)},
    }
    if changes.get("bus") == "dma":
        values["dma_bits"] = 64
    return CoreManifest(**values | changes)


def _entry(code, packets):
    return OperationEntry.of(
        BuiltOperation(code, "", packets, LATENCY, LATENCY, lambda n: n * LATENCY, 1, None)
    )
