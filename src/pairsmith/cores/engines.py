"""Several engines as one core."""

from dataclasses import replace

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

    def shared_interval(interval: int, request_beats: int, reply_beats: int) -> int:
        waiting = _waiting_ticks(bank, engine.contexts, reply_beats) if engine.contexts else 0
        return max(round((interval + waiting) / count), bank.port_cycles(max(request_beats, reply_beats)))

    def of_bank(each: BuiltOperation) -> BuiltOperation:
        return replace(
            each,
            latency=each.latency + bank.added_latency,
            interval=shared_interval(each.interval, each.packets.least_beats, beats_of(each.packets.reply)),
            latency_of=lambda groups: each.latency_of(groups) + bank.added_latency,
        )

    estimate = replace(engine.estimate, area=engine.estimate.area * count)
    return replace(
        engine,
        top=bank,
        engines=count,
        latency=engine.latency + bank.added_latency,
        interval=shared_interval(engine.interval, *engine.packet_beats),
        operations={name: of_bank(each) for name, each in engine.operations.items()},
        estimate=estimate.plus(wrapper_area(engine.data_bits, count, engine.contexts is not None)),
        wipe_cycles=bank.wipe_cycles,
    )


def _waiting_ticks(bank: EngineBank, contexts: int, reply_beats: int) -> int:
    """Those that a context waits for its next request, if its reply is too short to hide the link's delay."""
    replying = (reply_beats - 1) * max(BEAT_CYCLES, contexts)
    return max(0, -(-(bank.refill_cycles + 1 - replying) // contexts))
