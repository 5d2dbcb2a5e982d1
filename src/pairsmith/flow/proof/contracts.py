"""For each kind of layer: its rules, and the signals within it that they watch.

The signals are found by their names in the Verilog. Folders that were released have these names, so they
must keep finding them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pairsmith.errors import Fault
from pairsmith.export.headers import FIRST_RELEASE
from pairsmith.export.manifest import CoreManifest
from pairsmith.flow.cells import Bit
from pairsmith.flow.proof.layers import Layer
from pairsmith.gateware.bus.registers import WORD_BITS, register_map, words_in

_QUEUE_SIGNALS = (
    "input_valid",
    "input_ready",
    "output_valid",
    "output_ready",
    "write_at",
    "write_next",
    "read_at",
)
_HANDSHAKES = ("s_axis_tvalid", "s_axis_tready", "m_axis_tvalid", "m_axis_tready")
_SEQUENCER_SIGNALS = ("load", "load_last", "replying", "reply_taken")
_WIPING_SIGNALS = ("sweeping", "has_run_empty")


@dataclass(frozen=True)
class Contract:
    """What is to be proved of a layer."""

    role: str
    rules: str | None
    """Its template. A crossing has two clocks, and the model checker only one, so it has no rules."""
    watched: Mapping[str, Sequence[Bit]] = field(default_factory=dict)
    shared: Sequence[Bit] = ()
    """The word that carries commands on some cycles and data on others."""
    readout: Sequence[Bit] = ()
    """The register that shows a reply at some addresses, and the handshakes at others."""
    reveals_status: bool = False
    is_deep: bool = False
    """Whether a reply may be hundreds of cycles away, which is too far for a solver to search."""
    values: Mapping[str, object] = field(default_factory=dict)
    """For the template."""


def contract_of(layer: Layer, manifest: CoreManifest) -> Contract:
    is_top = layer.name == manifest.top
    element = {
        "element_words": words_in(manifest.data_bits),
        "padding_bits": -manifest.data_bits % WORD_BITS,
    }
    if is_top and manifest.bus == "axi-lite":
        values = element | {"registers": register_map(manifest.data_bits, 0)}
        shared, readout = layer.net("s_axi_wdata"), layer.net("s_axi_rdata")
        return Contract("AXI4-Lite slave", "axi_lite", _handshakes(layer), shared, readout, values=values)
    if is_top and manifest.bus == "dma":
        watched = _queue(layer, "u_tickets", ends=("ends", "malformed")) | _words(layer)
        return Contract(
            "DMA wrapper", "dma", watched, watched["word_data"], reveals_status=True, values=element
        )
    if "core_clk" in layer.ports("input"):
        return Contract("clock crossing", None)
    if layer.inner_layers():
        return Contract("bank of engines", "bank", _queue(layer, "u_switch.u_order"), is_deep=True)
    if manifest.generator == FIRST_RELEASE:
        # Its sequencer leaves it to the program to reply only once, and the model has no program.
        return Contract("engine", "stream", is_deep=True)
    watched = {name: _sequencers(layer, name) for name in _SEQUENCER_SIGNALS}
    return Contract("engine", "engine", watched, is_deep=True)


def _handshakes(layer: Layer) -> dict[str, Sequence[Bit]]:
    """Those of the one layer within."""
    inner = list(layer.inner_layers().values())
    if len(inner) != 1:
        raise Fault(f"{layer.name} holds {len(inner)} modules with stream ports, and should hold one")
    return {f"core_{name}": inner[0]["connections"][name] for name in _HANDSHAKES}


def _sequencers(layer: Layer, signal: str) -> Sequence[Bit]:
    """The processor lies deeper in some engines than in others."""
    name = f"u_sequencer.{signal}"
    return layer.net(next(iter(layer.nets_called(name)), name))


def _queue(layer: Layer, instance: str, ends: Sequence[str] = ()) -> dict[str, Sequence[Bit]]:
    """An entry ends its packet if it has one of the flags `ends`, or if there are no such flags."""
    signals: dict[str, Sequence[Bit]] = {name: layer.net(f"{instance}.{name}") for name in _QUEUE_SIGNALS}
    signals["is_reading"] = layer.net(f"{instance}.u_head.input_valid")
    for name in _WIPING_SIGNALS:
        signals[name] = layer.net(f"{instance}.{name}") if layer.has_net(f"{instance}.{name}") else ["0"]
    for side in ("input", "output"):
        flags = [bit for name in ends for bit in layer.net(f"{instance}.{side}_payload_{name}")]
        signals[f"{side}_ends"] = flags or ["1"]
    return {f"queue_{name}": bits for name, bits in signals.items()}


def _words(layer: Layer) -> dict[str, Sequence[Bit]]:
    """Those that enter a DMA wrapper's parser, and those that enter its packer."""
    names = {
        f"word_{name}": f"u_parser.input_payload_{name}" for name in ("data", "last", "present", "whole")
    }
    names |= {f"parser_{name}": f"u_parser.{name}" for name in ("count", "in_check", "in_elements")}
    for name in ("valid", "ready"):
        names |= {f"word_{name}": f"u_parser.input_{name}", f"sent_{name}": f"u_packer.input_{name}"}
    names["sent_last"] = "u_packer.input_payload_last"
    return {port: layer.net(name) for port, name in names.items()}
