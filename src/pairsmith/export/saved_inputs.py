"""The names under which a folder keeps the files that its command reads."""

import re

# None is a name that Python can import.
_SUFFIXES = {"kzg_setup": "txt", "groth16_key": "json"}


def key_name(top: str, key: str) -> str:
    return f"{top}.{key}.{_SUFFIXES[key]}"


def program_name(top: str, number: int) -> str:
    return f"{top}.program_{number}.py"


def is_copy(name: str) -> bool:
    """Whether it is that of a key or a program. They have no header, so a copy of a copy is the same."""
    keys = "|".join(rf"{key}\.{suffix}" for key, suffix in _SUFFIXES.items())
    return re.fullmatch(rf"\w+\.({keys}|program_\d+\.py)", name) is not None


def is_saved_input(name: str) -> bool:
    return name.endswith(".toml") or is_copy(name)
