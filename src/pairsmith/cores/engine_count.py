"""From `--cores` to an engine and their number."""

import contextlib
import re
from bisect import bisect_left
from dataclasses import replace

from pairsmith.cores.core import MOST_ENGINES, Architecture, Core, Options
from pairsmith.cores.filling import EngineSpace
from pairsmith.curves import Curve
from pairsmith.devices import Part
from pairsmith.errors import InputError, plain


def read_cores(cores: int | str, device: str | None) -> int | None:
    """None for `max`."""
    text = plain(str(cores))
    if text == "max":
        if device is None:
            raise InputError("--cores max needs --device, the part to fill")
        return None
    if re.fullmatch(r"\+?[0-9]{1,20}", text) and 1 <= int(text) <= MOST_ENGINES:
        return int(text)
    raise InputError(
        f"--cores must be max or a whole number from 1 to {MOST_ENGINES}, not {str(cores)[:40]!r}"
    )


def design_engines(architecture: Architecture, curve: Curve, options: Options) -> tuple[Core, int]:
    part, count = options.part, options.cores or 1
    if part and count > 1:
        return _one_of_several(architecture, curve, options, part, count), count
    engine = _engine(architecture, curve, options)
    if part and options.cores is None:
        room = EngineSpace.for_engines_like(engine, part)
        count = max(room.holds(room.area_of(engine)), 1)
    return engine, count


def _engine(architecture: Architecture, curve: Curve, options: Options) -> Core:
    try:
        return architecture.design(curve, options)
    except OverflowError as error:  # from the compiler's range analysis
        raise InputError(f"--arch {options.arch} cannot hold the values of {curve.name}: {error}") from None


def _one_of_several(
    architecture: Architecture, curve: Curve, options: Options, part: Part, count: int
) -> Core:
    """An engine of which the part holds `count`. A size shrinks to its share, and no other engine does."""
    if architecture.budget is None:
        engine = _engine(architecture, curve, options)
        engine.estimate.check(options)
        room = EngineSpace.for_engines_like(engine, part, whole_part=True)
        if (most := max(room.holds(room.area_of(engine)), 1)) >= count:
            return engine
    else:
        with contextlib.suppress(InputError):
            return _engine(architecture, curve, options)
        most = _most_that_fit(architecture, curve, options, count)
    raise InputError(f"--cores {count} does not fit {part.name}; the most that would is --cores {most}")


def _most_that_fit(architecture: Architecture, curve: Curve, options: Options, too_many: int) -> int:
    """If a lone core is refused too, the cause is not their number, and that refusal is raised."""
    hasty = replace(options, settings={"effort": "0", **options.settings})

    def is_refused(count: int) -> bool:
        try:
            _engine(architecture, curve, replace(hasty, cores=count))
        except InputError:
            if count == 1:
                raise
            return True
        return False

    return bisect_left(range(1, too_many), True, key=is_refused)
