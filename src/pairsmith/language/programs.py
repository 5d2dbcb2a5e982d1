"""Users' files of operations."""

import sys
from types import ModuleType

from pairsmith.errors import InputError
from pairsmith.language.mistakes import blamed_on
from pairsmith.language.operation import Operation


def load_program(text: str, label: str) -> list[Operation]:
    """Run a program's text, and return the operations that it defines, in order. `label` is its name."""
    # Dataclasses and annotations in quotes look their module up by name.
    module = sys.modules[f"pairsmith program {label}"] = ModuleType(f"pairsmith program {label}")
    with blamed_on(label):
        exec(compile(text, label, "exec", dont_inherit=True), vars(module))
    found = dict.fromkeys(value for value in vars(module).values() if isinstance(value, Operation))
    if not (own := [each for each in found if each.function.__code__.co_filename == label]):
        raise InputError(f"{label} defines no operation; mark a function with @operation")
    return own
