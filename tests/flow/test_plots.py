import pytest

import pairsmith
from pairsmith.api.sweep_pictures import pictures
from pairsmith.flow import plots
from pairsmith.flow.pareto import Point
from pairsmith.flow.peers import peers

CURVES = [f"eta3-{m}" for m in (97, 167, 193, 239, 313)] + [
    f"eta2-{m}" for m in (239, 313, 457, 557, 613, 691)
]


def point(curve, luts, interval, arch="karatsuba"):
    return Point(
        curve=curve,
        arch=arch,
        settings="",
        command="",
        luts=luts,
        interval=interval,
        period_ps=10**6,
        area="estimated",
    )


@pytest.mark.parametrize(
    ("image_format", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_each_format_is_the_same_every_time(image_format, start):
    fields = [pairsmith.curves.field_from_keys({"name": f"$\\{p}$", "p": p}) for p in (5, 257)]
    points = [point(field.name, 100 * field.p, 3) for field in fields]
    first, again = (pictures(fields, points, "$x^$", "xc7", image_format) for _ in range(2))
    assert first == again
    assert [picture[: len(start)] for picture in first] == [start, start]
    assert not any(b"/Type3" in picture for picture in first)


def subjects():
    curves = list(map(pairsmith.load_curve, CURVES))
    return [
        plots.Subject(
            curve.name,
            f"characteristic {curve.characteristic}",
            curve.m,
            [
                point(curve.name, 10, curve.m),
                point(curve.name, 50, curve.m // 2),
                point(curve.name, 1, 999, "serial"),
            ],
            peers(curve),
        )
        for curve in curves
    ]


def test_no_two_series_look_alike():
    (legend,) = plots.pareto_plot(subjects(), "", "xc4v").legends
    looks = [(line.get_color(), line.get_marker()) for line in legend.legend_handles]
    assert len(set(looks)) == len(looks) == 2 * len(CURVES) + 1 + 1


def test_the_comparison_joins_the_least_products_beside_the_paper():
    times, products = plots.fields_plot(subjects(), "", "xc4v", "bits").axes
    degrees = [97, 167, 193, 239, 313]

    def lines(axes):
        return [list(line.get_ydata()) for line in axes.lines if list(line.get_xdata()) == degrees]

    assert lines(times) == [degrees, [999] * 5, [850 / 192, 1445 / 175, 1666 / 179, 2057 / 179, 2686 / 159]]
    assert lines(products)[0] == [10 * m for m in degrees]
