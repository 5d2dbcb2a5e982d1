"""`pairsmith list`."""

from collections.abc import Iterable, Mapping

import pairsmith
from pairsmith.api.listing import ArchitectureEntry
from pairsmith.cli.arguments import JsonOption
from pairsmith.cli.output import print_json, print_table


def list_all(as_json: JsonOption = False) -> None:
    """Show the curves, architectures, operations and FPGA parts."""
    catalogue = pairsmith.catalogue()
    if as_json:
        print_json(catalogue.model_dump(mode="json"))
        return
    curves = _merged(
        (name, ", ".join(each.architectures), each.security) for name, each in catalogue.curves.items()
    )
    fields = _merged((name, ", ".join(archs)) for name, archs in catalogue.fields.items())
    print_table(("Curve", "build --arch", "Security today"), curves)
    print_table(("build --arch", "What it is, and its --set keys"), _described(catalogue.architectures))
    operations = [
        (name, each.code, each.summary, " ".join(each.curves)) for name, each in catalogue.operations.items()
    ]
    print_table(("build --ops", "Code", "What it computes", "Presets that can have it"), operations)
    print_table(("Field", "multiplier --arch"), fields)
    print_table(("multiplier --arch", "What it is, and its --set keys"), _described(catalogue.multipliers))
    devices = [(name, *each.model_dump().values()) for name, each in catalogue.devices.items()]
    print_table(("--device", "Family", "LUTs", "Flip-flops", "DSPs", "Block RAM, kbit"), devices)


def _merged(rows: Iterable[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """One row for all the names that have the same facts."""
    names: dict[tuple[str, ...], list[str]] = {}
    for name, *facts in rows:
        names.setdefault(tuple(facts), []).append(name)
    return [(" ".join(group), *facts) for facts, group in names.items()]


def _described(architectures: Mapping[str, ArchitectureEntry]) -> list[tuple[str, str]]:
    rows = []
    for name, each in architectures.items():
        first = next(other for other, entry in architectures.items() if entry.settings == each.settings)
        keys = [f"  {key}: {meaning}" for key, meaning in each.settings.items()]
        if keys and first != name:
            keys = [f"  {', '.join(each.settings)}: as for {first}"]
        rows.append((name, "\n".join([each.summary, *keys])))
    return rows
