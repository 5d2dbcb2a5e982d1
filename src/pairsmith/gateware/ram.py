"""Writable memories in block RAM."""

from collections.abc import Sequence

from amaranth.lib import memory

_ATTRS = {"ram_style": "block", "no_rw_check": 1, "ramstyle": "no_rw_check"}  # `ramstyle` is for Quartus


def block_ram(width: int, depth: int, contents: Sequence[int] = ()) -> memory.Memory:
    """Nothing may use a word that it reads on the cycle of its write."""
    return memory.Memory(shape=width, depth=depth, init=contents, attrs=_ATTRS)
