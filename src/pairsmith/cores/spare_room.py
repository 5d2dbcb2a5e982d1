"""What to tell a user whose budget is much larger than the core."""

from dataclasses import replace

from pairsmith.cores.core import Core, Options
from pairsmith.cores.filling import EngineSpace
from pairsmith.cores.settings import BUDGET_KEYS, MOST_LUTS, integer
from pairsmith.devices import Area, in_luts_of
from pairsmith.devices.parts import RESOURCES

_UNBOUNDED = Area(1, 1, 1, 1) * 10**12


def spare_room(engine: Core, options: Options, size: Area | None) -> str:
    """One line, or nothing. `size` is the architecture's own budget."""
    if options.cores is None:
        return ""
    given = {
        key: integer(options.settings, key, 0, 0, MOST_LUTS) for key in BUDGET_KEYS if key in options.settings
    }
    inputs = options.family.lut_inputs
    if options.part:
        room, budget = EngineSpace.for_engines_like(engine, options.part), options.part.name
    elif given:
        area = replace(_UNBOUNDED, **{BUDGET_KEYS[key]: amount for key, amount in given.items()})
        room = EngineSpace(area, inputs, engine.data_bits, engine.contexts is not None)
        budget = " ".join(f"--set {key}={amount}" for key, amount in given.items())
    else:
        return ""
    each = room.area_of(engine)
    count = room.holds(each)
    news = []
    if count > options.cores:
        filled = ", or --cores max" if options.part else ""
        news.append(f"{budget} would hold {count} such engines: give --cores {count}{filled}")
    for key, amount in given.items():
        name = BUDGET_KEYS[key]
        taken = getattr(each, name)
        if size is None or amount <= getattr(in_luts_of(inputs, size, 6), name):
            continue
        short = [RESOURCES[other] for other in each.excess(room.share(count + 1)) if other != name]
        lacking = [f"{other}={engine.settings[other]}" for other in engine.lacking if other != key]
        if short and count > 1 and 2 * taken * max(count, options.cores) < amount:
            news.append(f"most of {key}={amount} would still be unused, for lack of {_listed(short)}")
        elif lacking and 2 * taken < amount:
            news.append(
                f"an engine takes {taken:,} of {key}={amount}, and is held back by {_listed(lacking)}"
            )
    return "; ".join(news)


def _listed(names: list[str]) -> str:
    return " and ".join(names).replace("kbit of ", "")
