"""ROMs in block RAM, whose words are at most one LUT away from it.

Left to itself, synthesis stacks shallow blocks behind several levels of logic, which a RAM's late output
cannot afford. So a ROM is up to four parts of whole powers of two, and one LUT chooses among them.
"""

from collections.abc import Sequence

from amaranth import Module, Signal, Value
from amaranth.lib import memory
from amaranth.utils import ceil_log2

from pairsmith.devices.families import block_kbits
from pairsmith.gateware.delay import cut
from pairsmith.gateware.multiplexer import chosen

_SHALLOWEST = 512
_MOST_PARTS = 4
# Quartus has no word for any block RAM. On a family without M20K blocks it warns, and chooses.
_ATTRS = {"rom_style": "block", "romstyle": "M20K"}


def _built_depth(depth: int) -> int:
    """A power of two, unless the shallowest block holds it anyway."""
    return max(2, depth) if depth <= _SHALLOWEST else 1 << ceil_log2(depth)


def part_depths(depth: int, width: int) -> list[int]:
    """Those that take the least RAM, and then the fewest."""
    choices = [[_built_depth(depth)]]
    size = _built_depth(depth) // 2
    while size >= _SHALLOWEST and size * _MOST_PARTS >= depth:
        choices.append([_built_depth(min(size, depth - start)) for start in range(0, depth, size)])
        size //= 2
    return min(choices, key=lambda depths: sum(block_kbits(each, width) for each in depths))


def rom_kbits(depth: int, width: int) -> int:
    return sum(block_kbits(each, width) for each in part_depths(depth, width)) if depth else 0


def rom(
    m: Module,
    name: str,
    words: Sequence[int],
    width: int,
    address: Value,
    enable: Value | int = 1,
    *,
    in_one_part: bool = False,
) -> Value:
    """The word at `address` on the last cycle with `enable`."""
    depths = [_built_depth(len(words))] if in_one_part else part_depths(len(words), width)
    given = []
    for number, depth in enumerate(depths):
        held = words[number * depths[0] :][:depth]
        part = memory.Memory(shape=width, depth=depth, init=held, attrs=_ATTRS)
        m.submodules[f"{name}_{number}" if depths[1:] else name] = part
        port = part.read_port()
        m.d.comb += [port.addr.eq(address), port.en.eq(enable)]
        given.append(port.data)
    if not given[1:]:
        return given[0]
    part_number = Signal(range(len(given)), name=f"{name}_part", reset_less=True)
    with m.If(enable):
        m.d.sync += part_number.eq(address[ceil_log2(depths[0]) :])
    return cut(m, f"{name}_word", chosen(given, part_number))
