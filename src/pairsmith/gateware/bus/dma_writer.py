"""Writes the replies of a DMA packet."""

from amaranth import Cat, Const, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.bus.dma_layout import REPLY, REPLY_MARK, DmaLayout, PacketFault
from pairsmith.gateware.bus.dma_words import REPLY_WORDS, SENT_WORDS, TICKETS, swapped
from pairsmith.gateware.bus.fields import packed
from pairsmith.gateware.delay import wire
from pairsmith.gateware.one_hot import OneHot
from pairsmith.status import Status


class ReplyWriter(wiring.Component):
    """Writes the reply that each ticket calls for: a header, and the core's elements if they are due. The
    core's reply is read to its end even if none of it is sent, so the time does not depend on its elements.

    Members
    -------
    tickets : In(TICKETS)
        One for each request, in order.
    input : In(REPLY_WORDS)
        The words of the core's replies.
    output : Out(SENT_WORDS)
        The words of the packets of replies.
    voiding : In(1)
        Ignore the core: finish with zeros a reply whose header is out, begin no other, and end each packet in
        ABANDONED. It must stay high until the last of those packets has ended.
    """

    latency = "A word of an element passes within its cycle, once the header is out."

    def __init__(self, layout: DmaLayout) -> None:
        self._layout = layout
        ports = {"tickets": In(TICKETS), "input": In(REPLY_WORDS), "output": Out(SENT_WORDS)}
        super().__init__({**ports, "voiding": In(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        fsm = OneHot(m, "IDLE", "LOOK_UP", "AWAIT", "SCAN", "HEADER", "ELEMENTS", "FAULT")
        source, sink, word, layout = self.input, self.output, self.input.payload, self._layout
        ticket = Signal.like(self.tickets.payload, name="ticket", reset_less=True)
        status = Signal(Status)
        has_elements, is_one, past_first = (Signal(name=n) for n in ("has_elements", "is_one", "past_first"))
        lengths = {code: count * layout.element_words for code, count in layout.reply_elements.items()}
        countdown = Signal(range(-2, max(lengths.values())))
        is_last_word = wire(m, "is_last_word", countdown[-1])  # its sign
        differs_from_one = wire(m, "differs_from_one", swapped(word.data) != (word.completes & ~past_first))
        fields = {"TAG": ticket.tag, "CODE": ticket.code, "STATUS": status}
        reply_header = _header(m, "reply_header", **fields, TRUE=is_one, ELEMENTS=has_elements)
        fault = Mux(self.voiding, PacketFault.ABANDONED.value, PacketFault.MALFORMED.value)
        fault_header = _header(m, "fault_header", STATUS=wire(m, "fault_status", fault))

        def finish(fault: Value) -> None:
            with m.If(fault):
                fsm.go("FAULT")
            with m.Else():
                fsm.go("IDLE")

        with fsm.state("IDLE"):
            m.d.comb += self.tickets.ready.eq(1)
            m.d.sync += ticket.eq(self.tickets.payload)
            m.d.sync += Cat(status, has_elements, is_one, past_first, countdown).eq(0)
            with m.If(self.tickets.valid):
                fsm.go("LOOK_UP")
        with fsm.state("LOOK_UP"):
            with m.Switch(ticket.code):
                for code, words in lengths.items():
                    with m.Case(code):
                        m.d.sync += countdown.eq(words - 2)
                        m.d.sync += has_elements.eq(~ticket.verdict & ~ticket.malformed if words else 0)
            fsm.go("AWAIT")
        with fsm.state("AWAIT"):
            with m.If(self.voiding | ~ticket.entered & ticket.malformed):
                finish(ticket.ends)
            with m.Elif(~ticket.entered):
                m.d.sync += status.eq(Status.UNKNOWN_OPERATION)
                fsm.go("HEADER")
            with m.Elif(source.valid):
                with m.If(ticket.overflows & (word.status != Status.LENGTH.value)):
                    m.d.sync += status.eq(Status.NONCANONICAL)
                with m.Else():
                    m.d.sync += status.eq(word.status)
                with m.If(has_elements & ~ticket.overflows & ~word.status.any()):
                    fsm.go("HEADER")
                with m.Else():
                    m.d.sync += [has_elements.eq(0), is_one.eq(1)]
                    fsm.go("SCAN")

        with fsm.state("SCAN"):
            m.d.comb += source.ready.eq(1)
            with m.If(self.voiding):
                finish(ticket.ends)
            with m.Elif(source.valid):
                with m.If(differs_from_one | status.any()):
                    m.d.sync += is_one.eq(0)
                m.d.sync += past_first.eq(past_first | word.completes)
                with m.If(word.last & ticket.malformed):
                    fsm.go("FAULT")
                with m.Elif(word.last):
                    fsm.go("HEADER")
        with fsm.state("HEADER"):
            m.d.comb += sink.payload.data.eq(reply_header)
            m.d.comb += [sink.valid.eq(1), sink.payload.last.eq(ticket.ends & ~has_elements)]
            with m.If(sink.ready & has_elements):
                fsm.go("ELEMENTS")
            with m.Elif(sink.ready):
                fsm.go("IDLE")
        with fsm.state("ELEMENTS"):
            m.d.comb += [source.ready.eq(sink.ready), sink.valid.eq(source.valid | self.voiding)]
            with m.If(~self.voiding):
                m.d.comb += sink.payload.data.eq(word.data)
                m.d.comb += sink.payload.last.eq(is_last_word & ticket.ends)
            with m.If(sink.valid & sink.ready):
                m.d.sync += countdown.eq(countdown - 1)
                with m.If(is_last_word):
                    finish(self.voiding & ticket.ends)
        with fsm.state("FAULT"):
            m.d.comb += sink.payload.data.eq(fault_header)
            m.d.comb += [sink.valid.eq(1), sink.payload.last.eq(1)]
            with m.If(sink.ready):
                fsm.go("IDLE")
        return m


def _header(m: Module, name: str, **values: Value) -> Value:
    return wire(m, name, packed(REPLY.values(), {**values, "MARK": Const(REPLY_MARK)}))
