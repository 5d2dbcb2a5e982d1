"""What the pictures of a sweep show of its subjects."""

from collections.abc import Sequence
from dataclasses import replace

from pairsmith import curves
from pairsmith.api.sweep_subjects import Subject, modelled_family
from pairsmith.cores.core import Options
from pairsmith.export.figures import render
from pairsmith.flow import plots
from pairsmith.flow.pareto import Point
from pairsmith.flow.peers import peers


def title_of(subjects: Sequence[Subject], options: Options | None) -> str:
    """It gives the checks, since the peers have none."""
    kind = f"the {options.pairing} pairing" if options else "multipliers"
    parts = [f"{subjects[0].name}: {kind}" if len(subjects) == 1 else kind.capitalize()]
    if options:
        parts += [*["as published"] * options.as_published, f"checks {options.checks}"]
    return ", ".join(parts)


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
