"""Between streams and the AXI4-Stream ports of a component, on its `side`: `s_axis` or `m_axis`."""

from typing import Any

from amaranth import Cat, Module, Value
from amaranth.lib import data, stream, wiring

_USER_FIELDS = {"s_axis": "code", "m_axis": "status"}
"""What TUSER carries."""


def axis_stream(ports: wiring.Component, side: str) -> stream.Signature:
    """A stream that carries all that these ports do."""
    widths = {field: len(port) for field, port in _payload_ports(ports, side).items()}
    return stream.Signature(data.StructLayout(widths))


def beat_of(ports: wiring.Component, side: str) -> Value:
    """All that a beat carries, as one word."""
    return Cat(_payload_ports(ports, side).values())


def stream_to_axis(m: Module, source: Any, ports: wiring.Component, side: str) -> None:
    """A field that has no port is dropped, as the code is for a core without operations."""
    m.d.comb += [port.eq(source.payload[field]) for field, port in _payload_ports(ports, side).items()]
    m.d.comb += getattr(ports, f"{side}_tvalid").eq(source.valid)
    m.d.comb += source.ready.eq(getattr(ports, f"{side}_tready"))


def axis_to_stream(m: Module, ports: wiring.Component, side: str, sink: Any) -> None:
    m.d.comb += [sink.payload[field].eq(port) for field, port in _payload_ports(ports, side).items()]
    m.d.comb += sink.valid.eq(getattr(ports, f"{side}_tvalid"))
    m.d.comb += getattr(ports, f"{side}_tready").eq(sink.ready)


def _payload_ports(ports: wiring.Component, side: str) -> dict[str, Value]:
    """By the names that their fields have in a stream."""
    suffixes = {"data": "tdata", "keep": "tkeep", "last": "tlast", _USER_FIELDS[side]: "tuser"}
    names = {field: f"{side}_{suffix}" for field, suffix in suffixes.items()}
    return {field: getattr(ports, name) for field, name in names.items() if name in ports.signature.members}
