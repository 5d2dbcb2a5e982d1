"""The curves or fields of a sweep: loaded, and told apart."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from pairsmith import curves
from pairsmith.errors import InputError
from pairsmith.export.names import module_name

Subject = curves.Curve | curves.Field
Source = str | Path | Subject

MAX_SUBJECTS = 64


def load_subjects(sources: Sequence[Source], multipliers: bool) -> list[Subject]:
    """Each one once, under a name of its own. If any is a loaded field, all stand for their fields."""
    if not 0 < len(sources) <= MAX_SUBJECTS:
        raise InputError(f"a sweep takes 1 to {MAX_SUBJECTS} curves, not {len(sources)}")
    as_fields = multipliers or any(isinstance(source, curves.Field) for source in sources)
    load: Callable[[Any], Subject] = curves.load_field if as_fields else curves.load_curve
    loaded: dict[Subject, Source] = {}
    for source in dict.fromkeys(sources):
        loaded.setdefault(load(source), source)
    names = [_spelling(subject.name) for subject in loaded]
    # Files without a `name` all have the same one.
    subjects = [
        subject_from_keys(subject.keys() | {"name": Path(source).stem})
        if names.count(name) > 1 and isinstance(source, str | Path)
        else subject
        for name, (subject, source) in zip(names, loaded.items(), strict=True)
    ]
    names = [_spelling(subject.name) for subject in subjects]
    for name, subject in zip(names, subjects, strict=True):
        if names.count(name) > 1:
            raise InputError(f"two curves of the sweep are named {subject.name}; give each its own `name`")
    return subjects


def subject_from_keys(keys: Mapping[str, Any]) -> Subject:
    return curves.curve_from_keys(keys) if "family" in keys else curves.field_from_keys(keys)


def _spelling(name: str) -> str:
    """Names that give the same file are the same."""
    return module_name(None, "explored", name)


def modelled_family(subjects: Sequence[Subject]) -> str:
    """The FPGA family that the cost models and the papers count LUTs for."""
    by_family = {
        "xc7" if isinstance(curves.load_field(subject), curves.PrimeField) else "xc4v": subject.name
        for subject in subjects
    }
    if len(by_family) > 1:
        counted = " and ".join(f"{name} for {family}" for family, name in by_family.items())
        raise InputError(f"LUTs do not compare between {counted}; sweep them apart")
    return next(iter(by_family))
