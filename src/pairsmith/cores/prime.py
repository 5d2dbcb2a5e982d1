"""What every BN and BLS12 core is: a program in a processor, behind the stream ports."""

from collections.abc import Mapping, Sequence
from functools import partial

from pairsmith.compiler.activity import activity
from pairsmith.compiler.program import Program
from pairsmith.cores.core import BuiltOperation, Core, Estimate, Options
from pairsmith.cores.prime_design import ProcessorPlan
from pairsmith.cores.settings import integer
from pairsmith.curves import PrimeCurve
from pairsmith.formulas.prime import gt_power
from pairsmith.gateware.canonical import IntegerForm
from pairsmith.gateware.framing import Framing
from pairsmith.gateware.operation_framing import OperationFraming
from pairsmith.gateware.processor import MOST_FORWARDING, Processor
from pairsmith.gateware.stream_ports import StreamPorts
from pairsmith.packets import PAIRING, PAIRING_PACKETS, Packets

FORWARDING_SETTING = {"forwarding": "cycles that a result saves by a path around the registers, 0 to 2"}


def forwardings(settings: Mapping[str, str]) -> Sequence[int]:
    """The values that a search may try."""
    given = integer(settings, "forwarding", None, 0, MOST_FORWARDING)
    return range(MOST_FORWARDING + 1) if given is None else (given,)


def prime_core(
    curve: PrimeCurve,
    options: Options,
    design: ProcessorPlan,
    program: Program,
    settings: Mapping[str, object],
) -> Core:
    form = IntegerForm(curve.p)
    processor = Processor(program, design.units(program), form.data_bits, options.wipe)
    top: StreamPorts
    operations = {}
    if program.dispatches:
        lengths = {code: (start.head, start.group) for code, start in program.starts.items()}
        top = OperationFraming(processor, form.data_bits, lengths, processor.wipe_cycles)
        operations[PAIRING] = _built(
            processor, 0, "The product of the pairings of its pairs.", PAIRING_PACKETS
        )
        for code, each in options.operations.items():
            operations[each.name] = _built(processor, code, each.summary, each.packets)
    else:
        top = Framing(
            processor,
            form=form,
            group=curve.request_beats,
            many_groups=True,
            wipe_cycles=processor.wipe_cycles,
        )
    return Core(
        top=top,
        data_bits=form.data_bits,
        packet_beats=(curve.request_beats, curve.reply_beats),
        latency=processor.latency + top.LATENCY,
        interval=processor.interval,
        settings={key: str(value) for key, value in settings.items()},
        busy=processor.busy,
        gt_power=gt_power(curve, options.exact),
        estimate=Estimate(
            design.area(program),
            design.clock.family.lut_inputs,
            design.period,
            design.clock.mhz,
        ),
        activity=partial(activity, program),
        program=program,
        wipe_cycles=processor.wipe_cycles,
        operations=operations,
        contexts=design.contexts,
    )


def _built(processor: Processor, code: int, summary: str, packets: Packets) -> BuiltOperation:
    def latency_of(groups: int) -> int:
        return processor.latency_of(code, groups) + StreamPorts.LATENCY

    interval, tracks = processor.interval_of(code), partial(activity, processor.program, code=code)
    receiving = processor.program.receiving_ticks(code)
    return BuiltOperation(code, summary, packets, latency_of(1), interval, latency_of, receiving, tracks)
