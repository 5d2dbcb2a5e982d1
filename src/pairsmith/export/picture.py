"""A picture of a core's schedule. It needs the extra `plots`."""

import re
from itertools import cycle
from typing import Any

from pairsmith.compiler.activity import BUSY, Activity, Track
from pairsmith.export.figures import PALETTE, render

CLOSE_UP_CYCLES = 600


def close_up(activity: Activity) -> range:
    """The first cycles of the longest run of the routine that takes most time."""
    busiest = next(iter(activity.routines.totals()))
    runs = [span for span in activity.routines.spans if span.state == busiest]
    start, stop, _ = max(runs, key=lambda span: span.stop - span.start)
    return range(start, min(stop, start + CLOSE_UP_CYCLES))


def draw(activity: Activity, title: str, cycles: range, image_format: str) -> bytes:
    """Three panels: each unit's cycles by state, the whole request, and `cycles` of it close up."""
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    activity = activity._replace(units=list(map(_by_kind_of_unit, activity.units)))
    states = dict.fromkeys([BUSY, *(state for unit in activity.units for state in unit.totals())])
    colours = dict(zip(states, cycle(PALETTE)))
    figure = Figure(figsize=(12, 2.6 + 0.9 * len(activity.units)), layout="constrained")
    figure.suptitle(title, parse_math=False)
    shares, whole, detail = figure.subplots(3)
    everything = range(activity.routines.stop)

    packed = [Track(unit.name) for unit in activity.units]
    for unit, track in zip(activity.units, packed, strict=True):
        for state in colours:
            track.extend(track.stop + unit.totals().get(state, 0), state)
    _draw_tracks(shares, packed, colours, everything, "Cycles in each state")
    _draw_tracks(whole, activity.units, colours, everything, "One request")
    whole.axvspan(cycles.start, cycles.stop, fill=False, linewidth=1)
    _draw_tracks(detail, activity.units, colours, cycles, f"Cycles {cycles.start:,} to {cycles.stop - 1:,}")
    for axes, shown in ((whole, everything), (detail, cycles)):
        _name_routines(axes, activity.routines, shown)

    labels = {state: state if state == BUSY else f"waits for {state}" for state in colours}
    handles = [Patch(color=colour, label=labels[state]) for state, colour in colours.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=4, frameon=False)
    return render(figure, image_format)


def _by_kind_of_unit(track: Track) -> Track:
    """Without the lane of the unit that it waits for, every state has a colour of its own."""
    merged = Track(track.name)
    for span in track.spans:
        merged.extend(span.stop, re.sub(r"_[0-9]+$", "", span.state))
    return merged


def _draw_tracks(axes: Any, tracks: list[Track], colours: dict[str, str], shown: range, title: str) -> None:
    for row, track in enumerate(tracks):
        spans = [span for span in track.spans if span.stop > shown.start and span.start < shown.stop]
        bars = [(span.start, span.stop - span.start) for span in spans]
        faces = [colours[span.state] for span in spans]
        axes.broken_barh(bars, (row - 0.4, 0.8), facecolors=faces, antialiased=False, rasterized=True)
    axes.set_yticks(range(len(tracks)), [track.name for track in tracks])
    axes.set(xlim=(shown.start, shown.stop), ylim=(len(tracks) - 0.5, -1.3))
    axes.set_title(title, loc="left", fontsize="medium")


def _name_routines(axes: Any, routines: Track, shown: range) -> None:
    """Only where a name has room."""
    for start, stop, name in routines.spans:
        start, stop = max(start, shown.start), min(stop, shown.stop)
        if (stop - start) * 170 > len(name) * len(shown):
            axes.hlines(-0.6, start, stop, color="0.3", linewidth=1)
            axes.text((start + stop) / 2, -0.65, name, ha="center", va="bottom", fontsize="x-small")
