"""Toy curves with their keys and known answers, and cores with operations for them."""

import json
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from pairsmith.cores import catalog
from pairsmith.curves import curve_from_keys
from pairsmith.operations.catalog import choose
from pairsmith.protocols.keys import load_verifier_keys
from pairsmith.status import Status

VECTORS = Path(__file__).parent.parent / "vectors" / "operations"


@cache
def known_operations(name):
    """The curve, its keys, and for each operation its cases: a label, a request, a status and a reply."""
    keys = json.loads((VECTORS / f"{name}.json").read_text())
    listed, setup, key = keys.pop("operations"), keys.pop("kzg_setup", None), keys.pop("groth16_key")
    curve = curve_from_keys(keys)
    with TemporaryDirectory() as folder:
        Path(folder, "setup").write_text(setup or "")
        Path(folder, "key").write_text(json.dumps(key))
        loaded, _ = load_verifier_keys(curve, setup and Path(folder, "setup"), Path(folder, "key"))

    def case(name, status="ok", **beats):
        request, reply = (
            tuple(int(beat, 16) for beat in beats.get(side, ())) for side in ("input", "output")
        )
        return name, request, Status[status.upper()], reply

    return curve, loaded, {operation: [case(**each) for each in cases] for operation, cases in listed.items()}


def design(curve, operations, arch="medium", checks=None, **settings):
    options = catalog.core_options(curve, arch, checks=checks, settings=settings, operations=operations)
    return catalog.design_core(curve, options)


def every_operation(curve, keys):
    return choose(curve, ["all"], keys, [])
