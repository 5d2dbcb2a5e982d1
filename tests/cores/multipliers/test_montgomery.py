import pytest

import pairsmith
from pairsmith.errors import InputError

PRIME = 0x1A0111EA397FE6B1


@pytest.fixture
def field(tmp_path):
    path = tmp_path / "field.toml"
    path.write_text(f'p = "{PRIME}"\n')
    return path


@pytest.mark.parametrize(("dsps", "interval"), [("3", 5), ("100", 1)])
def test_the_written_multiplier_is_right(field, tmp_path, dsps, interval):
    manifest = pairsmith.multiplier(field, tmp_path / "out", arch="montgomery", settings={"dsps": dsps})
    assert manifest.interval == interval
    pairsmith.verify(tmp_path / "out", simulator="icarus", seed=1)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"dsps": "2"}, "at least 3 DSPs, not 2"),
        ({"luts": "100"}, r"at least \d+ LUTs, not 100"),
        ({"depth": "3"}, "depth must be a whole number from 4 to 8"),
    ],
)
def test_refusals(field, tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        pairsmith.multiplier(field, tmp_path / "out", arch="montgomery", settings=settings)


@pytest.mark.slow
def test_synthesis_agrees_with_the_plan(field, tmp_path):
    planned = pairsmith.multiplier(
        field, tmp_path / "out", arch="montgomery", settings={"dsps": "6"}
    ).estimate
    measured = pairsmith.report(tmp_path / "out")
    assert measured.dsps == planned.dsps
    assert measured.luts == pytest.approx(planned.luts, rel=0.1)
    assert measured.period_ps <= 1.1 * planned.period_ps
