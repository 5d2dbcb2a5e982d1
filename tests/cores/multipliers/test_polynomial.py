import pytest

import pairsmith
from pairsmith.cores.multipliers.polynomial import ARCHITECTURES, plan_karatsuba
from pairsmith.cores.target import Target
from pairsmith.curves import field_from_keys, load_field
from pairsmith.errors import InputError

KARATSUBA, SERIAL = ARCHITECTURES
TOY = field_from_keys({"characteristic": 3, "polynomial": "x^13 - x + 1"})


@pytest.mark.parametrize(("name", "stages", "luts"), [("eta3-97", 4, 12_800), ("eta2-239", 4, 15_400)])
def test_default_plans_stay_small_and_shallow(name, stages, luts):
    field = load_field(name)
    pipeline = plan_karatsuba(field, {}, stages).pipeline(field)
    assert pipeline.latency == stages
    assert pipeline.depth <= 4
    assert pipeline.luts <= luts


@pytest.mark.parametrize("settings", [{}, {"splits": " 2I, 3,", "stages": "0x3"}, {"splits": "None"}])
def test_printed_settings_give_the_same_plan(settings):
    plan = plan_karatsuba(TOY, settings)
    assert plan_karatsuba(TOY, plan.settings) == plan


def test_registers_stand_where_they_are_put():
    last = plan_karatsuba(TOY, {"splits": "2"}).registers[-1]
    pipeline = plan_karatsuba(TOY, {"splits": "2", "registers": "0 1 99"}).pipeline(TOY)
    assert (pipeline.latency, pipeline.depth) == (3, last - 1)


@pytest.mark.parametrize(
    ("architecture", "field", "settings", "cause"),
    [
        (KARATSUBA, TOY, {"splits": "2,17"}, "unknown level in --set splits '17'; give 2 to 16 parts"),
        (KARATSUBA, TOY, {"splits": ""}, "unknown level in --set splits"),
        (KARATSUBA, TOY, {"splits": "2,2,2,2,2"}, "more levels than 13 coefficients"),
        (KARATSUBA, "eta2-239", {"splits": "none"}, "239 coefficients in a leaf"),
        (KARATSUBA, "eta2-239", {"leaves": "comparisons"}, "needs characteristic 3"),
        (KARATSUBA, TOY, {"form": "toplitz"}, "did you mean 'toeplitz'"),
        (KARATSUBA, TOY, {"stages": "0"}, "from 1 to 64"),
        (KARATSUBA, TOY, {"registers": "4,2"}, "rising LUT levels"),
        (KARATSUBA, TOY, {"registers": "2,x"}, "rising LUT levels"),
        (KARATSUBA, TOY, {"registers": "2,9", "stages": "3"}, "2 levels, for a multiplier of 3 stages"),
        (KARATSUBA, TOY, {"extension": "schoolbook"}, "needs a field that has an extension"),
        *(
            (SERIAL, TOY, {"digit": digit}, "from 1 to 13")
            for digit in ("14", "1_0", "\u0663", "-1", "9" * 5000)
        ),
    ],
)
def test_refusals(architecture, field, settings, cause):
    with pytest.raises(InputError, match=cause):
        architecture.design(load_field(field) if isinstance(field, str) else field, Target(settings=settings))


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_candidate_can_be_designed(architecture):
    field = field_from_keys({"characteristic": 2, "polynomial": "x^31 + x^3 + 1"})
    areas = {
        architecture.design(field, Target(settings=point)).estimate.area.luts
        for point in architecture.candidates(field)
    }
    assert len(areas) > 3


@pytest.mark.parametrize(
    ("arch", "extension", "settings", "interval"),
    [
        ("karatsuba", "", {}, 1),
        ("serial", "", {"digit": "1"}, 5),
        ("serial", "", {"digit": "3"}, 2),
        ("karatsuba", 'extension = "x^6 + x + 2"', {"extension": "schoolbook"}, 36),
        ("serial", 'extension = "x^6 + x + 2"', {"digit": "2"}, 54),
    ],
)
def test_written_multipliers_verify(tmp_path, arch, extension, settings, interval):
    source = tmp_path / "toy.toml"
    source.write_text(f'characteristic = 3\npolynomial = "x^5 - x + 1"\n{extension}\n')
    assert pairsmith.multiplier(source, tmp_path / "out", arch=arch, settings=settings).interval == interval
    pairsmith.verify(tmp_path / "out", simulator="icarus")


@pytest.mark.slow
@pytest.mark.parametrize("arch", ["karatsuba", "serial"])
@pytest.mark.parametrize("field", ["eta3-97", "eta2-239", "eta2-557", "f3-97-ext6", "f2-241-ext4"])
def test_presets_verify(tmp_path, field, arch):
    pairsmith.multiplier(field, tmp_path, arch=arch)
    pairsmith.verify(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings", [{}, {"splits": "2,2,2,2", "stages": "4"}, {"splits": "2i,2i,2,3"}, {"form": "toeplitz"}]
)
def test_the_cost_model_is_near_synthesis(tmp_path, settings):
    estimate = KARATSUBA.design(load_field("eta2-239"), Target(settings=settings)).estimate.area.luts
    pairsmith.multiplier("eta2-239", tmp_path, arch="karatsuba", settings=settings)
    assert estimate == pytest.approx(pairsmith.report(tmp_path, family="xc4v").luts, rel=0.2)
