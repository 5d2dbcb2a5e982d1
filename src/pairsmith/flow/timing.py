"""Estimate the clock of a 7-series netlist from the delays in `devices`, unplaced: see docs/timing.md."""

import graphlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from pydantic import BaseModel

from pairsmith.devices import XC7
from pairsmith.flow.cells import Bit, Cell
from pairsmith.flow.netlist import Netlist

LISTED_PATHS = 5
_DELAYS = XC7.delays
_CASCADES = ("CI", "PCIN", "ACIN", "BCIN")
_WIDE_FANOUT = 16


class SlowPath(BaseModel):
    ps: int
    start: str
    end: str
    through: str
    """The kinds of cell on the way, with any great fan-out."""


class Timing(BaseModel):
    period_ps: int
    slowest: list[SlowPath]
    """Each ends in a different register. Ports count as registers."""
    bus_period_ps: int | None = None
    """If the core has a clock of its own. The other figures are then of that clock alone."""


class _Dsp(NamedTuple):
    setups: dict[str, float]
    """For each port in use that reaches a register."""
    passes: dict[str, float]
    """For each that reaches the outputs without one."""
    launch: float
    period: float


def estimate_timing(netlist: Netlist) -> Timing:
    analysis = _Analysis(netlist)
    core_clock = next((net for net, port in netlist.ports.items() if port == "core_clk"), None)
    if core_clock is None:
        return _timing(netlist, analysis, lambda _: True)

    def is_cores(cell: Cell | None) -> bool:
        return cell is not None and [core_clock] in cell.inputs.values()

    bus = _timing(netlist, analysis, lambda cell: not is_cores(cell))
    return _timing(netlist, analysis, is_cores).model_copy(update={"bus_period_ps": bus.period_ps})


def _timing(netlist: Netlist, analysis: "_Analysis", counts: Callable[[Cell | None], bool]) -> Timing:
    """Of the paths that end in a cell that `counts`, or in a port if None does."""
    ends = sorted((end for end in analysis.ends() if counts(end[2])), key=lambda end: -end[0])
    paths: dict[str, SlowPath] = {}
    for time, net, sink in ends:
        name = netlist.label(net, sink)
        if (kind := re.sub(r"\d+", "", name)) not in paths:
            paths[kind] = analysis.path(time, net, name)
            if len(paths) == LISTED_PATHS:
                break
    least = [period for cell, period in analysis.least_periods.items() if counts(cell)]
    period = max([*least, *(path.ps for path in paths.values()), _DELAYS.flip_flop])
    return Timing(period_ps=round(period), slowest=list(paths.values()))


class _Analysis:
    def __init__(self, netlist: Netlist) -> None:
        self._netlist = netlist
        self._fanout = Counter(net for cell in netlist.cells for nets in cell.inputs.values() for net in nets)
        self._dsps = {cell: _follow_dsp(cell) for cell in netlist.cells if cell.kind == "DSP48E1"}
        self.least_periods = {cell: dsp.period for cell, dsp in self._dsps.items()}
        self.least_periods |= {c: _DELAYS.ram_period for c in netlist.cells if c.kind.startswith("RAMB")}
        arcs: dict[Bit, list[tuple[Bit, float]]] = {}
        for cell in netlist.cells:
            for output, port, source, delay in self._arcs(cell):
                if isinstance(source, int):
                    arcs.setdefault(output, []).append((source, self._wire(source, cell, port) + delay))
        self._arrival: dict[Bit, float] = {}
        self._previous: dict[Bit, Bit] = {}
        order = graphlib.TopologicalSorter(
            {net: [source for source, _ in each] for net, each in arcs.items()}
        )
        for net in order.static_order():
            self._arrival[net] = self._launch(net)
            for source, delay in arcs.get(net, ()):
                if self._arrival[source] + delay > self._arrival[net]:
                    self._arrival[net], self._previous[net] = self._arrival[source] + delay, source

    def ends(self) -> Iterator[tuple[float, Bit, Cell | None]]:
        """The period that each pin of a register needs, and each output port."""

        def arrival(net: Bit) -> float:
            return self._arrival.get(net) or self._launch(net)

        for cell in self._netlist.cells:
            for port, nets in cell.inputs.items():
                if (setup := self._setup(cell, port)) is not None:
                    for net in (net for net in nets if isinstance(net, int)):
                        yield arrival(net) + self._wire(net, cell, port) + setup, net, cell
        for output in self._netlist.ports.keys() & self._netlist.drivers.keys():
            yield arrival(output) + _DELAYS.wire(self._fanout[output] + 1), output, None

    def path(self, time: float, last: Bit, end: str) -> SlowPath:
        nets, drivers = [last], self._netlist.drivers
        while nets[-1] in self._previous:
            nets.append(self._previous[nets[-1]])
        steps = [
            (drivers[net].kind if net in drivers else "port")
            + (f" to {self._fanout[net]} pins" if self._fanout[net] > _WIDE_FANOUT else "")
            for net in reversed(nets)
        ]
        counted = ((len(list(same)), step) for step, same in groupby(steps))
        through = ", ".join(f"{count} × {step}" if count > 1 else step for count, step in counted)
        return SlowPath(
            ps=round(time),
            start=self._netlist.label(nets[-1], drivers.get(nets[-1])),
            end=end,
            through=through,
        )

    def _launch(self, net: Bit) -> float:
        """From the clock, if a register drives the net."""
        cell = self._netlist.drivers.get(net)
        if cell is None or cell.kind.startswith("FD"):
            return _DELAYS.flip_flop
        if cell in self._dsps:
            return self._dsps[cell].launch
        if cell.kind.startswith("RAMB"):
            return _DELAYS.ram_out
        return _DELAYS.lut_ram_out if cell.holds_state else 0

    def _setup(self, cell: Cell, port: str) -> float | None:
        is_clock = "CLK" in port or (port == "C" and cell.kind.startswith("FD"))
        if cell in self._dsps and not is_clock:
            dsp = self._dsps[cell]
            return None if port in dsp.passes else dsp.setups.get(port, _DELAYS.lut_ram_setup)
        if is_clock or not cell.holds_state:
            return None
        if cell.kind.startswith("FD"):
            return {"D": _DELAYS.setup, "CE": _DELAYS.enable_setup}.get(port, _DELAYS.reset_setup)
        return _DELAYS.ram_setup if cell.kind.startswith("RAMB") else _DELAYS.lut_ram_setup

    def _arcs(self, cell: Cell) -> Iterator[tuple[Bit, str, Bit, float]]:
        """Each output, with a port and a net that reach it within the cycle, and the delay."""
        for output, nets in cell.outputs.items():
            for place, net in enumerate(nets):
                for port, sources in cell.inputs.items():
                    if (delay := self._delay(cell, port, output)) is not None:
                        for source in sources[: place + 1] if cell.kind == "CARRY4" else sources:
                            yield net, port, source, delay

    def _delay(self, cell: Cell, port: str, output: str) -> float | None:
        if cell in self._dsps:
            return self._dsps[cell].passes.get(port)
        if cell.kind == "CARRY4":
            to_carry = {"CI": _DELAYS.carry_cell, "S": _DELAYS.carry_in, "DI": _DELAYS.carry_data}
            to_sum = {"CI": _DELAYS.carry_out, "S": _DELAYS.carry_within, "DI": _DELAYS.carry_within}
            return (to_sum if output == "O" else to_carry).get(port, _DELAYS.carry_start)
        if not cell.holds_state:
            return _DELAYS.wide_mux if cell.kind.startswith("MUXF") else _DELAYS.lut
        return _DELAYS.lut if cell.reads(port, output) else None

    def _wire(self, net: Bit, sink: Cell, port: str) -> float:
        """Nothing within a slice or along a cascade."""
        source = driver.kind if (driver := self._netlist.drivers.get(net)) else "port"
        from_lut, routed = source.startswith(("LUT", "INV", "MUXF")), _DELAYS.wire(self._fanout[net])
        if sink.kind == "CARRY4" and port == "S":  # only the bit's own LUT can drive it
            return 0 if from_lut else routed + _DELAYS.lut
        joins_luts = sink.kind.startswith("MUXF") and port != "S" and from_lut
        ends_slice = sink.kind.startswith("FD") and port == "D" and (from_lut or source == "CARRY4")
        if port in _CASCADES or joins_luts or ends_slice:
            return 0
        return routed + _DELAYS.block_wire * any(
            kind.startswith(("DSP", "RAMB")) for kind in (source, sink.kind)
        )


def _follow_dsp(cell: Cell) -> _Dsp:
    """Walk from each port in use to the outputs, through those of the DSP's registers that are on."""
    parameters: Mapping[str, str] = cell.parameters
    adder = [(_DELAYS.dsp_adder, "PREG")]
    product = [(_DELAYS.dsp_multiplier, "MREG")] * (
        "MULTIPLY" in parameters.get("USE_MULT", "MULTIPLY")
    ) + adder
    summed = [(_DELAYS.dsp_preadder, "ADREG")] * ("TRUE" in parameters.get("USE_DPORT", "")) + product
    ways = {
        **{port: [(0, "AREG"), *summed] for port in ("A", "ACIN")},
        **{port: [(0, "BREG"), *product] for port in ("B", "BCIN")},
        **{"C": [(0, "CREG"), *adder], "D": [(0, "DREG"), *summed], "PCIN": [(_DELAYS.dsp_cascade, "PREG")]},
    }
    found = _Dsp({}, {}, 0, _DELAYS.dsp_period)
    for port, steps in ways.items():
        if any(isinstance(net, int) for net in cell.inputs.get(port, ())):
            stretches = [0]
            for delay, register in steps:
                stretches[-1] += delay
                stretches += [0] * ("1" in parameters.get(register, "1"))
            first, *later = stretches
            if later:
                found.setups[port] = max(first, _DELAYS.dsp_setup)
                launch = max(found.launch, _DELAYS.dsp_out + later.pop())
                found = found._replace(launch=launch, period=max([found.period, *later]))
            else:
                found.passes[port] = first + _DELAYS.lut
    return found
