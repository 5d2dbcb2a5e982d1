"""What the sequencer keeps for each context. None of it depends on a request's data."""

from amaranth import Module

from pairsmith.compiler.program import Program
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.ring import ContextRing


def beat_numbers(program: Program) -> range:
    """Of the beats in a head, a group or a reply."""
    return range(max(2, len(program.inputs), *(len(start.outputs) for start in program.starts.values())))


def mode_ring(m: Module, program: Program) -> ContextRing:
    """The part that has a reset."""
    fields = {
        # Exactly one of these three is set.
        "loading": 1,
        "running": 1,
        "replying": 1,
        "waiting": 1,  # this tick is idle: between two instructions, or two beats
        "steps": 1,  # this tick takes an instruction
        "ends_call": 1,  # which is its call's last
        "is_last_beat": 1,
        "restarts": 1,  # this tick follows a reply or a reset
        "wiping": 1,
        "beat": beat_numbers(program),
    }
    return ContextRing(m, "mode", fields, program.machine.contexts, {"loading": 1, "restarts": 1})


def state_ring(m: Module, program: Program, encoding: Encoding) -> ContextRing:
    """The rest, which is written before it counts. Its flags are tests of other fields, made a tick ahead."""
    addresses = range(len(program.words))
    fields = {
        "wait_left": max(encoding.sequencing["wait"].width, encoding.call["gap"].width),
        "fetched_address": addresses,
        "fetch_address": addresses,
        "sequencing": encoding.sequencing,  # of the fetched instruction
        "call": encoding.call,
        "next_call": encoding.target["call"].shape,
        "reply_last_but_one": beat_numbers(program) if program.dispatches else 0,
        "wipe_row": program.row_bits,
        "wait_ends": 1,
        "has_instruction": 1,
        "is_last_group": 1,
        # What follows the call: idle ticks, the next call at once, a group, or the reply.
        "has_gap": 1,
        "falls_through": 1,
        "then_loads": 1,
        "then_replies": 1,
    }
    return ContextRing(m, "state", fields, program.machine.contexts)
