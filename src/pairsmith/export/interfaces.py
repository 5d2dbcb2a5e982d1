"""The attributes from which Vivado infers a top module's interfaces."""

from collections.abc import Sequence

_BUSES = {"s_axis": "axis", "m_axis": "axis", "s_axi": "aximm"}


def port_attributes(ports: Sequence[str]) -> dict[str, dict[str, str]]:
    """The attributes of each port that has any. A module without a bus has none."""
    attributes: dict[str, dict[str, str]] = {}
    buses: dict[str, None] = {}
    for port in ports:
        bus, _, signal = port.rpartition("_")
        if bus in _BUSES:
            buses[bus] = None
            attributes[port] = _info(f"interface:{_BUSES[bus]}:1.0 {bus} {signal.upper()}")
    if buses:
        associations = f"ASSOCIATED_BUSIF {':'.join(buses)}, ASSOCIATED_RESET rst"
        attributes["clk"] = _info("signal:clock:1.0 clk CLK", associations)
        attributes["rst"] = _info("signal:reset:1.0 rst RST", "POLARITY ACTIVE_HIGH")
        attributes["irq"] = _info("signal:interrupt:1.0 irq INTERRUPT", "SENSITIVITY LEVEL_HIGH")
    if "core_clk" in ports:
        attributes["core_clk"] = _info("signal:clock:1.0 core_clk CLK", "ASSOCIATED_RESET core_rst")
        attributes["core_rst"] = _info("signal:reset:1.0 core_rst RST", "POLARITY ACTIVE_HIGH")
    return attributes


def _info(interface: str, parameters: str | None = None) -> dict[str, str]:
    info = {"X_INTERFACE_INFO": f"xilinx.com:{interface}"}
    return info | {"X_INTERFACE_PARAMETER": parameters} if parameters else info
