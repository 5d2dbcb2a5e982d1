"""The operation that a user's word names on a given core, or the build that would give it one."""

from collections.abc import Sequence

from pairsmith.errors import InputError, plain, unknown
from pairsmith.export.manifest import CoreManifest
from pairsmith.packets import PAIRING


def find_operation(manifest: CoreManifest, given: str) -> str:
    """Its name in the manifest. Every core has `pairing`."""
    name, entries = plain(given), manifest.operations or {}
    if name == PAIRING or name in entries:
        return name

    from pairsmith.operations import catalog

    if name not in catalog.BUILT_IN:
        raise unknown("operation", given, dict.fromkeys([PAIRING, *entries, *catalog.BUILT_IN]))
    require_operations(manifest, [name])
    return name


def require_operations(manifest: CoreManifest, names: Sequence[str]) -> None:
    """Refuse a core that lacks any of these built-in operations, with the options that give them."""
    entries = manifest.operations or {}
    if not (lacking := [name for name in names if name not in entries]):
        return

    from pairsmith.operations import catalog

    curve = manifest.load_curve()
    for name in lacking:
        if reason := catalog.objection(name, curve):
            raise InputError(f"this core has no {name}, and none for {curve.name} can: {reason}")
    wanted = ",".join(each for each in catalog.BUILT_IN if each in lacking or each in entries)
    for name in lacking:
        keyed = catalog.BUILT_IN[name].keyed
        if keyed and not keyed.default(curve):
            wanted += f" {keyed.option} FILE"
    size = "" if manifest.arch in ("small", "medium", "large") else " and --arch small, medium or large"
    raise InputError(f"this core has no {' or '.join(lacking)}; build it with --ops {wanted}{size}")
