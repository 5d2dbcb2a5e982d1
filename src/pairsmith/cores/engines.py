"""Several engines as one core."""

from dataclasses import replace
from math import ceil

from pairsmith.compiler.machine import BEAT_CYCLES
from pairsmith.cores.core import BuiltOperation, Core
from pairsmith.devices import Area
from pairsmith.gateware.engines import EngineBank, bank_area
from pairsmith.packets import beats_of


def wrapper_area(data_bits: int, count: int, is_buffered: bool) -> Area:
    """An estimate of all but the engines, in six-input LUTs."""
    return bank_area(data_bits, count, is_buffered) if count > 1 else Area()


def side_by_side(engine: Core, count: int) -> Core:
    if count == 1:
        return engine
    bank = EngineBank(engine.top, count, engine.contexts, engine.wipe_cycles)

    def shared_interval(alone: Core | BuiltOperation, request_beats: int, reply_beats: int) -> int:
        interval = max(alone.interval, _linked_interval(bank, engine.contexts, alone, reply_beats))
        return max(round(interval / count), bank.port_cycles(request_beats, reply_beats))

    def of_bank(each: BuiltOperation) -> BuiltOperation:
        return replace(
            each,
            latency=each.latency + bank.added_latency,
            interval=shared_interval(each, each.packets.least_beats, beats_of(each.packets.reply)),
            latency_of=lambda groups: each.latency_of(groups) + bank.added_latency,
        )

    estimate = replace(engine.estimate, area=engine.estimate.area * count)
    return replace(
        engine,
        top=bank,
        engines=count,
        latency=engine.latency + bank.added_latency,
        interval=shared_interval(engine, *engine.packet_beats),
        operations={name: of_bank(each) for name, each in engine.operations.items()},
        estimate=estimate.plus(wrapper_area(engine.data_bits, count, engine.contexts is not None)),
        wipe_cycles=bank.wipe_cycles,
    )


def _linked_interval(
    bank: EngineBank, contexts: int | None, alone: Core | BuiltOperation, reply_beats: int
) -> int:
    """The least that the link allows one engine, which gets no request before it can begin it."""
    if contexts is None:
        return 0
    replying = (reply_beats - 1) * max(BEAT_CYCLES, contexts)
    # A context waits for its next request where its reply is too short to hide the link's delay.
    after_reply = ceil((alone.latency - 1 - replying + bank.refill_cycles) / contexts)
    if not isinstance(alone, BuiltOperation) or beats_of(alone.packets.group or alone.packets.head) == 1:
        return after_reply
    # So may the next context, after a request's last beat. The engine takes that a tick before its use.
    waiting = ceil((bank.refill_cycles + 1) / contexts) - 2
    return max(after_reply, (alone.receiving_ticks + waiting) * contexts + 1)
