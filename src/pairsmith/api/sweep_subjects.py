"""The curves or fields of a sweep: loaded, told apart, and described for its pictures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pairsmith import curves
from pairsmith.errors import InputError
from pairsmith.export.figures import render
from pairsmith.export.names import module_name
from pairsmith.flow import plots
from pairsmith.flow.pareto import Point
from pairsmith.flow.peers import peers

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
        _renamed(subject, Path(source).stem)
        if names.count(name) > 1 and isinstance(source, str | Path)
        else subject
        for name, (subject, source) in zip(names, loaded.items(), strict=True)
    ]
    names = [_spelling(subject.name) for subject in subjects]
    for name, subject in zip(names, subjects, strict=True):
        if names.count(name) > 1:
            raise InputError(f"two curves of the sweep are named {subject.name}; give each its own `name`")
    return subjects


def _renamed(subject: Subject, name: str) -> Subject:
    """Through its keys, which hold a name to their rules."""
    keys = subject.keys() | {"name": name}
    return curves.field_from_keys(keys) if isinstance(subject, curves.Field) else curves.curve_from_keys(keys)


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


def pictures(
    subjects: Sequence[Subject], points: Sequence[Point], title: str, family: str, image_format: str
) -> list[bytes]:
    """The Pareto plot and, for several subjects, their comparison."""
    is_modelled = family == modelled_family(subjects)
    drawn = [_drawn(subject, points, is_modelled) for subject in subjects]
    figures = [plots.pareto_plot(drawn, title, family)]
    if len(subjects) > 1:
        x_label = "Bits of the field" if isinstance(subjects[0], curves.Field) else "Bits of the target field"
        figures.append(plots.fields_plot(drawn, title, family, x_label))
    return [render(figure, image_format) for figure in figures]


def _drawn(subject: Subject, points: Sequence[Point], with_peers_luts: bool) -> plots.Subject:
    field = curves.load_field(subject)
    if isinstance(field, curves.PolynomialField):
        kind, degree = f"characteristic {field.characteristic}", field.degree * field.extension_degree
    else:
        kind, degree = "prime" if isinstance(subject, curves.Field) else subject.family, 1
    others = []
    if not isinstance(subject, curves.Field):
        degree *= subject.embedding_degree
        others = [peer if with_peers_luts else replace(peer, luts=None) for peer in peers(subject)]
    own = [point for point in points if point.curve == subject.name]
    return plots.Subject(subject.name, kind, int(field.characteristic**degree - 1).bit_length(), own, others)
