"""What `verify` makes of a core's timing, on a stand-in that answers rightly whenever it is told to."""

import functools
from types import SimpleNamespace

import pytest

import pairsmith
from pairsmith import reference
from pairsmith.flow.progress import silent
from pairsmith.flow.requests import SimulatedCore
from pairsmith.flow.script import Action, ObservedReply
from pairsmith.flow.verify_core import verify_core

LATENCY, CONTEXTS = 300, 3


def stand_in(curve, latency_of):
    """It takes three requests on successive cycles, and three more when those are done."""
    answer = functools.cache(lambda request: reference.expected_reply(curve, request, "optimal-ate"))

    def play(steps, *_):
        replies, request = [], ()
        for step in steps:
            if step.action == Action.RESET:
                replies, request = [], ()
            elif step.action == Action.SEND:
                request += (step.data,)
                if step.value:
                    bunch, place = divmod(len(replies), CONTEXTS)
                    start = bunch * LATENCY + place
                    replies.append(ObservedReply(*answer(request), start, start + latency_of(request) - 1))
                    request = ()
        return replies

    manifest = SimpleNamespace(top="toy", language="verilog", bus="stream", load_curve=lambda: curve)
    vars(manifest).update(pairing="optimal-ate", checks="none", gt_power="1", cores=1)
    vars(manifest).update(latency=LATENCY, interval=LATENCY // CONTEXTS, wipe_cycles=None, operations=None)
    core = SimulatedCore(None, manifest, None, silent)
    core.simulation = SimpleNamespace(play=play, lapses=set())
    return core


@pytest.fixture(scope="module")
def curve(curve_file):
    return pairsmith.load_curve(curve_file("bn-toy"))


def test_the_interval_is_averaged_over_a_bunch_of_replies(curve):
    core = stand_in(curve, lambda request: LATENCY * len(request) // 6)
    assert verify_core(core, seed=1, count=1, quick=False).interval == LATENCY // CONTEXTS


def test_a_core_that_skips_infinity_among_several_pairs_is_caught(curve):
    core = stand_in(curve, lambda request: LATENCY * len(request) // 6 - (len(request) > 6 and 0 in request))
    with pytest.raises(pairsmith.Fault, match="a request of the same length took"):
        verify_core(core, seed=1, count=1, quick=False)
