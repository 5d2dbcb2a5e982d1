"""The processor that runs compiled programs, around any arithmetic units."""

from pairsmith.gateware.processor.processor import Processor
from pairsmith.gateware.processor.registers import MOST_FORWARDING, latencies_for

__all__ = ["MOST_FORWARDING", "Processor", "latencies_for"]
