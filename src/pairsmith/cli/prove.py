"""`pairsmith prove`."""

import pairsmith
from pairsmith.cli.arguments import Folder, JsonOption
from pairsmith.cli.output import print_facts, print_json, progress_bar, reporting_faults


def prove(folder: Folder, as_json: JsonOption = False) -> None:
    """Prove constant time and the rules of the bus."""
    with reporting_faults(as_json), progress_bar() as progress:
        proof = pairsmith.prove(folder, progress=progress)
    if as_json:
        print_json({"passed": True, **proof.model_dump(mode="json")})
        return
    print_facts(f"Proved {proof.top} with {proof.tool} and SymbiYosys", ())
    for layer in proof.layers:
        facts = [
            ("no path", f"from data to {layer.guarded_bits:,} bits of handshakes, addresses and enables"),
            ("except", layer.reveals_status and "from a reply's status: a refusal is shorter"),
            ("unproved", not layer.rules and "its rules, as it has two clocks"),
            *(("always", rule) for rule in layer.rules),
            *(("reached", f"{cover}, on cycle {cycle:,}") for cover, cycle in layer.covers.items()),
        ]
        print_facts(f"The {layer.role}, {layer.module}", facts)
