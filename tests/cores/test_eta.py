import pytest

import pairsmith
from pairsmith.compiler import interpret
from pairsmith.compiler.activity import BUSY
from pairsmith.cores import catalog
from pairsmith.curves import curve_from_keys, load_curve
from pairsmith.errors import InputError
from pairsmith.flow.peers import peers
from pairsmith.flow.requests import open_core

slow = pytest.mark.slow
TOYS = [f"eta3-{m}{b}" for m in (5, 7, 11, 13) for b in "pm"] + [
    f"eta2-{m}{b}" for m in (7, 9, 11, 13) for b in "ab"
]


def design(curve, arch="karatsuba", pairing="eta", checks=None, as_published=False, **settings):
    options = catalog.core_options(curve, arch, pairing, checks, False, settings, as_published)
    return catalog.design_core(curve, options)


def assert_verifies(curve, folder, simulator="icarus", **options):
    manifest = pairsmith.build(curve, folder, **options)
    verification = pairsmith.verify(folder, simulator=simulator, seed=1)
    assert (verification.latency, verification.interval) == (manifest.latency, manifest.interval)


@pytest.mark.parametrize(
    ("name", "arch", "pairing", "settings"),
    [
        ("eta3-5p", "karatsuba", "tate", {"frobenius": "roots"}),
        ("eta2-7b", "karatsuba", "eta", {}),
        # So long a multiplier makes the Miller loop the slower stage, as it is in large fields.
        ("eta2-13a", "karatsuba", "tate", {"stages": "24"}),
        ("eta2-7a", "serial", "tate", {"digit": "1"}),
        *(
            pytest.param(name, arch, "eta", {}, marks=slow)
            for name in TOYS
            for arch in ("karatsuba", "serial")
        ),
    ],
)
def test_the_written_core_matches_the_reference(name, arch, pairing, settings, curve_file, tmp_path):
    assert_verifies(curve_file(name), tmp_path / "core", arch=arch, pairing=pairing, settings=settings)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("eta3-5m", {"as_published": True}),
        ("eta2-9a", {"as_published": True, "pairing": "tate"}),
        ("eta3-7m", {"checks": "none", "settings": {"stages": 4}}),
        ("eta3-5p", {"checks": "none", "arch": "serial"}),
        *(pytest.param(name, {"as_published": True}, marks=slow) for name in TOYS),
        *(
            pytest.param(name, {"as_published": True, "pairing": "tate", "checks": "curve"}, marks=slow)
            for name in TOYS
        ),
    ],
    ids=str,
)
def test_so_do_the_published_and_the_unchecked_cores(name, options, curve_file, tmp_path):
    assert_verifies(curve_file(name), tmp_path / "core", **options)


@pytest.mark.parametrize("arch", ["karatsuba", "serial"])
@pytest.mark.parametrize("name", ["eta2-7a", "eta3-5p"])
def test_by_default_a_point_off_the_curve_gets_status_3(name, arch, curve_file, known_answers, tmp_path):
    assert pairsmith.build(curve_file(name), tmp_path, arch=arch).checks == "curve"
    core = open_core(tmp_path, "icarus")
    xp, yp, xq, yq = (int(beat, 16) for beat in known_answers(name)["cases"][0]["input"])
    for request in [(xp, nudged(core.curve, yp), xq, yq), (xp, yp, xq, nudged(core.curve, yq))]:
        assert core.run(request) == (3, (0,) * core.curve.reply_beats)


def nudged(curve, y):
    return curve.field.encode(curve.field.decode(y) + curve.field.context.gen())


@pytest.mark.parametrize(
    ("characteristic", "polynomial"),
    [
        (2, "x^5 + x^2 + 1"),
        pytest.param(
            3, "x^19 - x^18 + x^17 - x^15 + x^14 + x^11 - x^10 - x^9 - x^8 + x^6 - x^2 + x - 1", marks=slow
        ),
    ],
)
def test_the_shortest_loop_and_a_dense_polynomial(characteristic, polynomial, tmp_path):
    keys = {"family": "supersingular", "characteristic": characteristic, "polynomial": polynomial, "b": 1}
    assert_verifies(curve_from_keys({"name": "odd", **keys}), tmp_path / "core", pairing="tate")


@pytest.mark.parametrize("name", TOYS[::3])
def test_the_serial_program_gives_the_known_answer(name, curve_file, known_answers):
    program = design(load_curve(curve_file(name)), "serial", "tate", "none").top.inner.program
    case = known_answers(name)["cases"][0]
    request, answer = ([int(beat, 16) for beat in case[key]] for key in ("input", "tate"))
    assert interpret(program, request) == (0, answer)


@pytest.mark.parametrize(
    ("name", "interval"),
    [
        ("eta3-97", 650),
        ("eta2-239", 840),
        *(
            pytest.param(*row, marks=slow)
            for row in [
                ("eta3-167", 1105),
                ("eta3-193", 1274),
                ("eta3-239", 1573),
                ("eta3-313", 2054),
                ("eta2-313", 1099),
                ("eta2-457", 1603),
                ("eta2-557", 1953),
                ("eta2-613", 2149),
                ("eta2-691", 2422),
            ]
        ),
    ],
)
def test_the_miller_multiplier_never_idles_on_the_papers_curves(name, interval):
    curve = load_curve(name)
    stages, products, start_up = {2: ("5", 7, 15), 3: ("7", 17, 0)}[curve.characteristic]
    published = design(curve, as_published=True, effort=0)
    assert published.settings["stages"] == stages
    assert published.activity().calls[0].cycles == products * published.activity().calls[0].times
    for core, cycles in [
        (design(curve, effort=0), interval),
        (design(curve, checks="none", stages=stages, effort=0), interval),
        (published, peers(curve)[0].cycles - start_up),
    ]:
        assert (core.interval, core.busy["miller_multiplier"]) == (cycles, 1)
        (track,) = (track for track in core.activity().units if track.name == "miller_multiplier")
        assert track.totals()[BUSY] == cycles


def test_reported_settings_give_the_same_core(curve_file):
    curve = load_curve(curve_file("eta3-7m"))
    first = design(curve)
    again = design(curve, **first.settings)
    assert (again.settings, again.latency, again.estimate) == (first.settings, first.latency, first.estimate)


@pytest.mark.parametrize(
    ("arch", "key", "value"),
    [
        ("karatsuba", "frobenius", "roots"),
        ("karatsuba", "stride", 0),
        ("karatsuba", "effort", -1),
        ("karatsuba", "digit", 240),
        ("serial", "digit", 0),
    ],
)
def test_a_bad_setting_is_refused_by_name(arch, key, value):
    with pytest.raises(InputError, match=key):
        design(load_curve("eta2-239"), arch, **{key: value})
