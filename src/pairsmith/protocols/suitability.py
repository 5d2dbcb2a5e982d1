"""Whether a core suits a protocol: its curve, its checks and its operations."""

from collections.abc import Sequence

from pairsmith.curves import is_preset
from pairsmith.errors import InputError
from pairsmith.protocols.asking import AnsweringCore


def require_preset(core: AnsweringCore, purpose: str, presets: Sequence[str]) -> str:
    """The preset whose curve and tower the core has, under any name."""
    for preset in presets:
        if is_preset(core.curve, preset):
            return preset
    other = " with other parameters" if core.curve.name in presets else ""
    raise InputError(f"{purpose} needs a core for {' or '.join(presets)}, not for {core.curve.name}{other}")


def require_full_checks(core: AnsweringCore, purpose: str) -> None:
    if (checks := core.manifest.checks) != "full":
        raise InputError(f"{purpose} needs a core built with --checks full, not --checks {checks}")


def has_operation(core: AnsweringCore, operation: str) -> bool:
    return operation in (core.manifest.operations or {})
