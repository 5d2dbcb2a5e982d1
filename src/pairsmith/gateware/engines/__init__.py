"""Several engines behind one pair of stream ports. Each stream here moves a beat every other cycle at most.

A dispatcher gives each request to an engine that can begin it, and notes which. A collector takes the replies
in that order. Both are trees of registers, with all engines equally deep. An engine stands in a bay, with its
buffers and the registers of its links.
"""

from pairsmith.gateware.engines.bank import EngineBank, bank_area

__all__ = ["EngineBank", "bank_area"]
