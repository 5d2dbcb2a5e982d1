"""Reads the requests of a DMA packet."""

from typing import Any

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import data, wiring
from amaranth.lib.wiring import In, Out

from pairsmith.gateware.bus.dma_layout import REQUEST, DmaLayout
from pairsmith.gateware.bus.dma_words import RECEIVED_WORDS, REQUEST_WORDS, TICKETS
from pairsmith.gateware.bus.registers import WORD_BITS
from pairsmith.gateware.delay import wire
from pairsmith.gateware.one_hot import OneHot


class RequestParser(wiring.Component):
    """Reads and checks the requests of a DMA packet. It passes on the words of each one's elements, and then
    a ticket that says what reply is due.

    `output` is for a `Joiner`, which gives `starts` and `completes`. A malformed request's ticket ends its
    packet, whose rest is dropped.

    Members
    -------
    input : In(RECEIVED_WORDS)
        The words of the packets.
    output : Out(REQUEST_WORDS)
        The words of the elements, in whole requests only: one that is cut short is closed with zeros.
    tickets : Out(TICKETS)
        One for each request: its header's fields, whether it entered the core, overflows its padding or is
        malformed, and whether it ends the packet.
    starts, completes : In(1)
        The output is ready for an element's first word, and for its last.
    halt : In(1)
        End the packet with a ticket at once, whatever the output still lacks, and keep the next one waiting.
    in_packet : Out(1)
        High from a packet's first word to the ticket that ends it.
    """

    latency = "A word of an element passes within its cycle. The ticket follows the last."

    def __init__(self, layout: DmaLayout) -> None:
        self._layout = layout
        ports = {"input": In(RECEIVED_WORDS), "output": Out(REQUEST_WORDS), "tickets": Out(TICKETS)}
        super().__init__({**ports, "starts": In(1), "completes": In(1), "halt": In(1), "in_packet": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        fsm = OneHot(
            m, "FINGERPRINT", "FIELDS", "COUNT", "CHECK", "ELEMENTS", "CLOSE", "LOOK_AHEAD", "TICKET", "DROP"
        )
        source, sink, word = self.input, self.output, self.input.payload
        ticket = Signal.like(self.tickets.payload, name="ticket")
        saw_last = Signal()
        count = Signal(WORD_BITS, reset_less=True)
        wrong = Signal(
            data.StructLayout({"fingerprint": 1, "reserved": 1, "count": 1}), name="wrong", reset_less=True
        )
        is_final = Signal()
        is_known = Signal()
        in_header = Signal()
        clearing = Signal(init=1)
        is_stray = wire(m, "is_stray", word.present & ~word.whole)
        breaks_off = wire(m, "breaks_off", word.last | is_stray)
        ends_element = wire(m, "ends_element", word.whole & self.completes)
        padding = word.data[: self._layout.element_words * WORD_BITS - self._layout.data_bits]
        has_dirty_padding = wire(m, "has_dirty_padding", padding.any())
        # It is a cycle old, which the joiner's rest after each element allows.
        m.d.sync += is_final.eq(count == 1)
        # An engine takes as long to refuse a pairing as to compute one, so other codes never reach it.
        m.d.sync += is_known.eq(ticket.code.matches(*self._layout.reply_elements))

        header = {
            name: wire(m, f"header_{name.lower()}", word.data[field.low :][: field.bits])
            for name, field in REQUEST.items()
        }

        def end_packet() -> None:
            m.d.sync += ticket.ends.eq(1)
            fsm.go("TICKET")

        def read_header_word(flag: Value, is_wrong: Value, then: str, *readings: Any) -> None:
            with m.If(source.valid & word.whole):  # any other word may hold data
                m.d.sync += [flag.eq(is_wrong), *readings]
            m.d.comb += in_header.eq(1)
            with m.If(self.halt & self.in_packet):
                end_packet()
            with m.Elif(source.valid & ~self.halt):
                with m.If(breaks_off):
                    end_packet()
                with m.Elif(word.present):
                    fsm.go(then)

        m.d.comb += source.ready.eq(in_header & ~self.halt)
        with m.If(in_header & source.valid & ~self.halt):
            m.d.sync += [self.in_packet.eq(1), saw_last.eq(word.last)]
            with m.If(breaks_off):
                m.d.sync += ticket.malformed.eq(1)
        with m.If(clearing):  # apart from the rest, as the next request's first word may come on this cycle
            m.d.sync += wrong.fingerprint.eq(0)
        with fsm.state("FINGERPRINT"):
            read_header_word(wrong.fingerprint, word.data != self._layout.fingerprint, "FIELDS")
        with fsm.state("FIELDS"):
            readings = (ticket[name.lower()].eq(header[name]) for name in ("TAG", "CODE", "VERDICT"))
            read_header_word(wrong.reserved, header["RESERVED"].any(), "COUNT", *readings)
        with fsm.state("COUNT"):
            read_header_word(wrong.count, word.data == 0, "CHECK", count.eq(word.data))
        with fsm.state("CHECK"):
            with m.If(wrong.as_value().any() | self.halt):
                m.d.sync += ticket.malformed.eq(1)
                end_packet()
            # Room for the ticket comes first, so that no request waits half inside the core.
            with m.Elif(self.tickets.ready):
                m.d.sync += ticket.entered.eq(is_known)
                fsm.go("ELEMENTS")

        with fsm.state("ELEMENTS"):
            m.d.comb += [source.ready.eq(sink.ready), sink.valid.eq(word.whole)]
            m.d.comb += [sink.payload.data.eq(word.data), sink.payload.last.eq(is_final)]
            with m.If(sink.ready):
                m.d.sync += saw_last.eq(word.last)
            with m.If(word.whole & self.starts & has_dirty_padding):
                m.d.sync += ticket.overflows.eq(1)
            with m.If(ends_element):
                m.d.sync += count.eq(count - 1)
            with m.If(self.halt):
                end_packet()
            with m.Elif(ends_element & is_final):
                fsm.go("LOOK_AHEAD")
            with m.Elif(sink.ready & breaks_off):
                fsm.go("CLOSE")
        with fsm.state("CLOSE"):
            m.d.comb += [sink.valid.eq(1), sink.payload.last.eq(1)]
            m.d.sync += ticket.malformed.eq(1)
            with m.If(self.completes | self.halt):
                end_packet()

        # TLAST may yet come on a null beat, and the reply's last word must carry it.
        with fsm.state("LOOK_AHEAD"):
            with m.If(saw_last | self.halt):
                end_packet()
            with m.Elif(word.present):
                fsm.go("TICKET")
            with m.Else():
                m.d.comb += source.ready.eq(1)
                m.d.sync += saw_last.eq(word.last)
        with fsm.state("TICKET"):
            m.d.comb += [self.tickets.valid.eq(1), self.tickets.payload.eq(ticket)]
            with m.If(self.tickets.ready):
                m.d.sync += Cat(ticket.entered, ticket.overflows, ticket.malformed, ticket.ends).eq(0)
                m.d.sync += [saw_last.eq(0), self.in_packet.eq(~ticket.ends)]
                with m.If(ticket.ends & ~saw_last):
                    fsm.go("DROP")
                with m.Else():
                    fsm.go("FINGERPRINT")
        with fsm.state("DROP"):
            m.d.comb += source.ready.eq(1)
            with m.If(word.last):
                fsm.go("FINGERPRINT")
        m.d.comb += [sink.payload.code.eq(ticket.code), sink.payload.enters.eq(ticket.entered)]

        m.d.sync += clearing.eq(self.tickets.valid & self.tickets.ready)
        with m.If(clearing):
            m.d.sync += Cat(count, ticket.tag, ticket.code, ticket.verdict, wrong.reserved, wrong.count).eq(0)
        return m
