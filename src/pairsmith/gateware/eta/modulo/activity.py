"""Which of a laid-out loop's units works on which cycle of a request."""

from pairsmith.compiler.activity import BUSY, STREAM, Activity, Calls, Track, activity
from pairsmith.compiler.program import Program
from pairsmith.formulas.stage import MILLER_LOOP, Label
from pairsmith.gateware.eta.modulo.body import Role
from pairsmith.gateware.eta.modulo.plan import DatapathPlan

LOOP = "the Miller loop"
SLOT = "its next slot"
NEXT_REQUEST = "the next request"


def loop_activity(plan: DatapathPlan, start: int, program: Program, handover: int) -> Activity:
    """For a loop that starts on cycle `start`, and gives its results to a program from cycle `handover`."""
    routines, program_tracks, calls = activity(program, handover, before=LOOP)
    tracks = []
    for unit in plan.units:
        if unit.role is not Role.OUTPUT:
            tracks.append(track := Track(f"miller_{unit.name}"))
            track.extend(start, STREAM)
            starts = (turn * plan.period + time for turn in range(plan.iterations) for time in unit.times)
            for cycle in sorted(starts):
                track.extend(start + cycle, SLOT)
                track.extend(start + cycle + 1, BUSY)
            track.extend(routines.stop, NEXT_REQUEST)
    tracks += [Track(f"exponent_{track.name}", track.spans) for track in program_tracks]
    loop = Calls(Label(MILLER_LOOP, "iteration"), plan.iterations, plan.iterations * plan.period)
    return Activity(routines, tracks, [loop, *calls])
