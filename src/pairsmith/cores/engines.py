"""Several engines as one core."""

from dataclasses import replace

from pairsmith.cores.core import Core
from pairsmith.devices import Area


def wrapper_area(data_bits: int, count: int, is_buffered: bool) -> Area:
    """An estimate of all but the engines, in six-input LUTs."""
    if count == 1:
        return Area()
    each = Area(200, 6 * data_bits, 0, 2 * 18 * -(-(data_bits + 9) // 36) * is_buffered)
    return each * count + Area(2 * data_bits, 3 * data_bits, 0, 18)


def side_by_side(engine: Core, count: int) -> Core:
    estimate = replace(engine.estimate, area=engine.estimate.area * count)
    area = wrapper_area(engine.data_bits, count, engine.contexts is not None)
    return replace(
        engine, estimate=estimate.plus(area), engines=count, interval=round(engine.interval / count)
    )
