"""An AXI4-Lite slave around a stream core."""

from collections.abc import Mapping

from amaranth import Cat, Module, Mux, ResetSignal, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from pairsmith.devices import Area
from pairsmith.gateware.bus.crossing import CORE_CLOCKING, CoreClocked
from pairsmith.gateware.bus.fields import packed
from pairsmith.gateware.bus.registers import ADDRESS_BITS, WORD_BITS, Register
from pairsmith.gateware.delay import wire
from pairsmith.gateware.shared import shared

OKAY, SLVERR = 0, 2
_BYTE_BITS = 2
"""Those of an address that choose a byte in its word."""

AXI_LITE = wiring.Signature(
    {
        **{"awaddr": In(ADDRESS_BITS), "awprot": In(3), "awvalid": In(1), "awready": Out(1)},
        **{"wdata": In(WORD_BITS), "wstrb": In(WORD_BITS // 8), "wvalid": In(1), "wready": Out(1)},
        **{"bresp": Out(2), "bvalid": Out(1), "bready": In(1)},
        **{"araddr": In(ADDRESS_BITS), "arprot": In(3), "arvalid": In(1), "arready": Out(1)},
        **{"rdata": Out(WORD_BITS), "rresp": Out(2), "rvalid": Out(1), "rready": In(1)},
    }
)


def axi_lite_area(data_bits: int) -> Area:
    """An estimate, in six-input LUTs: OPERAND with its strobes, the choice of a word to read, and control."""
    strobes = data_bits // 8
    return Area(luts=data_bits // 3 + strobes + 100, ffs=data_bits + strobes + 2 * WORD_BITS + 15)


class AxiLiteCore(CoreClocked):
    """An AXI4-Lite slave, through whose registers a host passes elements to a stream core one at a time. No
    access waits for the core: one that cannot be served now changes nothing and is answered with SLVERR.

    A request may be of any length. Every READY is low during reset; no other output depends on an input
    within a cycle.

    If it `wipes`, OPERAND is cleared by a reset of either kind, and when a request's last element is taken.
    So is OPERATION, which drives `s_axis_tuser` if the map has it, whether or not the core wipes. A core on a
    clock of its own is a `CrossingGuard`, whose `core_clk` and `core_rst` become ports here.

    Members
    -------
    s_axi : Out(AXI_LITE)
        The slave port. A write's address and data are taken together. AWPROT and ARPROT are ignored.
    irq : Out(1)
        High while a flag of STATUS is high and enabled in IRQ_ENABLE, one cycle behind it.
    """

    latency = "A write is answered in two cycles, and a read in one."

    def __init__(
        self, core: wiring.Component, registers: Mapping[str, Register], wipes: bool = False
    ) -> None:
        self._core, self._registers, self._wipes = core, registers, wipes
        self._clocking = CORE_CLOCKING if "core_clk" in core.signature.members else {}
        super().__init__({**self._clocking, "s_axi": Out(AXI_LITE), "irq": Out(1)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        core_reset = Signal(init=1)
        m.submodules.core = core = shared("core", lambda: self._core, reset=core_reset)
        m.d.comb += [getattr(core, name).eq(getattr(self, name)) for name in self._clocking]
        ready = Signal()
        valid = Signal()
        irq_enable = Signal(self._width("IRQ_ENABLE"))
        pushing, pushes_last, popping = (Signal(name=name) for name in ("pushing", "pushes_last", "popping"))
        m.d.comb += [
            core.s_axis_tvalid.eq(pushing),
            core.s_axis_tlast.eq(pushes_last),
            core.m_axis_tready.eq(popping),
        ]
        # A command reaches the core a cycle after its write, and STATUS must not show the old reply then.
        m.d.comb += [ready.eq(~pushing), valid.eq(core.m_axis_tvalid & ~popping & ~core_reset)]
        flags = {"READY": ready, "VALID": valid, "LAST": wire(m, "last", valid & core.m_axis_tlast)}
        code = wire(m, "code", Mux(valid, core.m_axis_tuser, 0))
        status = wire(m, "status", packed(self._registers["STATUS"].fields, flags | {"CODE": code}))
        m.d.sync += self.irq.eq((packed(self._registers["IRQ_ENABLE"].fields, flags) & irq_enable).any())

        readable = {"STATUS": status, "IRQ_ENABLE": irq_enable, "RESULT": core.m_axis_tdata}
        writable: dict[str, Value] = {}
        if "OPERATION" in self._registers:
            under_way = Signal()
            operation = Signal(len(core.s_axis_tuser))
            m.d.comb += core.s_axis_tuser.eq(operation)
            readable["OPERATION"], writable["OPERATION"] = operation, ready & ~under_way
        self._serve_reads(m, readable, valid)
        clearing = Signal(init=self._wipes)
        command, writes = self._serve_writes(m, core.s_axis_tdata, ready, valid, clearing, writable)
        ends_request = wire(m, "ends_request", pushing & core.s_axis_tready & pushes_last)
        is_over = wire(m, "is_over", ends_request | writes["COMMAND"] & command["RESET"])
        if self._wipes:
            m.d.sync += clearing.eq(is_over)
        if "OPERATION" in self._registers:
            with m.If(is_over):
                m.d.sync += [operation.eq(0), under_way.eq(0)]
            with m.Elif(pushing):
                m.d.sync += under_way.eq(1)
            with m.Elif(writes["OPERATION"] & self.s_axi.wstrb[0]):
                m.d.sync += operation.eq(self.s_axi.wdata)

        m.d.sync += [core_reset.eq(0), popping.eq(0)]
        with m.If(core.s_axis_tready):
            m.d.sync += pushing.eq(0)
        with m.If(writes["IRQ_ENABLE"] & self.s_axi.wstrb[0]):
            m.d.sync += irq_enable.eq(self.s_axi.wdata)
        with m.If(writes["COMMAND"] & command["RESET"]):
            m.d.sync += [core_reset.eq(1), pushing.eq(0), irq_enable.eq(0)]
        with m.Elif(writes["COMMAND"]):
            m.d.sync += popping.eq(command["POP"])
            with m.If(command["PUSH"]):
                m.d.sync += [pushing.eq(1), pushes_last.eq(command["LAST"])]
        return m

    def _serve_reads(self, m: Module, readable: Mapping[str, Value], valid: Value) -> None:
        bus, word = self.s_axi, Signal(WORD_BITS, name="read_word")
        refused = Signal(name="read_refused")
        operand, result = self._registers["OPERAND"], self._registers["RESULT"]
        is_operand = wire(m, "araddr_is_operand", _decode(operand, bus.araddr)[0])
        is_result, index = _decode(result, bus.araddr)
        reads_result = wire(m, "reads_result", is_result & valid)
        result_word = wire(m, "result_word", readable["RESULT"].word_select(index, WORD_BITS))
        with m.Switch(bus.araddr[_BYTE_BITS:]):
            for register in self._registers.values():
                if register not in (operand, result):
                    with m.Case(register.offset >> _BYTE_BITS):
                        m.d.comb += word.eq(readable.get(register.name, register.value or 0))
            with m.Default():
                m.d.comb += [
                    word.eq(Mux(reads_result, result_word, 0)),
                    refused.eq(~reads_result & ~is_operand),
                ]
        m.d.comb += bus.arready.eq(~bus.rvalid & ~ResetSignal())
        with m.If(bus.arvalid & ~bus.rvalid):
            m.d.sync += [bus.rvalid.eq(1), bus.rdata.eq(word), bus.rresp.eq(Mux(refused, SLVERR, OKAY))]
        with m.Elif(bus.rready):
            m.d.sync += [bus.rvalid.eq(0), bus.rdata.eq(0)]  # no word of a reply stays on the bus

    def _serve_writes(
        self,
        m: Module,
        element: Value,
        ready: Value,
        valid: Value,
        clearing: Value,
        others: Mapping[str, Value],
    ) -> tuple[dict[str, Value], dict[str, Value]]:
        """Returns the bits of COMMAND on the bus, and for each register when a write to it succeeds.

        `others` says when each further register may be written.
        """
        bus, registers = self.s_axi, self._registers
        lanes = [bus.wdata.word_select(lane, 8) for lane in range(len(bus.wstrb))]
        command = {
            f.name: wire(m, f"command_{f.name.lower()}", bus.wdata[f.low] & bus.wstrb[f.low // 8])
            for f in registers["COMMAND"].fields
        }

        # Dropping bits above the element would turn a number that is not canonical into one that is.
        _, index = _decode(registers["OPERAND"], bus.awaddr)
        last_word, last_lane = divmod(len(element) // 8 - 1, len(lanes))
        spare = [bus.wstrb[lane] & lanes[lane].any() for lane in range(last_lane + 1, len(lanes))]
        is_last_word = Signal(name="awaddr_is_last_word", reset_less=True)
        m.d.sync += is_last_word.eq(index == last_word)
        overflows = wire(m, "overflows_operand", is_last_word & Cat(spare).any())
        allowed = {
            "COMMAND": command["RESET"] | ((ready | ~command["PUSH"]) & (valid | ~command["POP"])),
            "IRQ_ENABLE": 1,
            "OPERAND": ready & ~overflows,
            **others,
        }
        writes = {name: Signal(name=f"write_{name.lower()}") for name in allowed}
        taking = Signal(name="write_taking")
        # Address and data are taken together, so they may come in either order.
        will_take = wire(m, "write_is_next", bus.awvalid & bus.wvalid & ~taking & (~bus.bvalid | bus.bready))
        m.d.sync += taking.eq(will_take)
        # The address is on offer a cycle before it is taken, which is the time to decode it.
        for name, write in writes.items():
            selected = Signal(name=f"write_selects_{name.lower()}")
            m.d.sync += selected.eq(will_take & _decode(registers[name], bus.awaddr)[0])
            m.d.comb += write.eq(selected & allowed[name])
        m.d.comb += [port.eq(taking & ~ResetSignal()) for port in (bus.awready, bus.wready)]
        with m.If(taking):
            m.d.sync += [bus.bvalid.eq(1), bus.bresp.eq(Mux(Cat(writes.values()).any(), OKAY, SLVERR))]
        with m.Elif(bus.bready):
            m.d.sync += bus.bvalid.eq(0)

        # A write lands a cycle late, so that its enables come from registers, and after any `clearing`.
        operand = Signal.like(element, name="operand", reset_less=True)
        word = Signal(WORD_BITS, name="written_word", reset_less=True)
        strobes = Signal(len(operand) // 8, name="written_bytes")
        m.d.comb += element.eq(operand)
        m.d.sync += word.eq(Mux(taking, bus.wdata, 0))
        for byte, strobe in enumerate(strobes):
            place, lane = divmod(byte, len(lanes))
            m.d.sync += strobe.eq(writes["OPERAND"] & (index == place) & bus.wstrb[lane])
            with m.If(clearing):
                m.d.sync += operand.word_select(byte, 8).eq(0)
            with m.Elif(strobe):
                m.d.sync += operand.word_select(byte, 8).eq(word.word_select(lane, 8))
        return command, dict(writes)

    def _width(self, register: str) -> int:
        return max(field.low + field.bits for field in self._registers[register].fields)


def _decode(register: Register, address: Value) -> tuple[Value, Value]:
    """Whether a byte address is in a register, and in which of its words."""
    top = _BYTE_BITS + (register.words - 1).bit_length()
    index = address[_BYTE_BITS:top]
    return (address[top:] == register.offset >> top) & (index <= register.words - 1), index
