"""The Miller coprocessor of the ηT pairing: a datapath laid out for one loop, between two small queues."""

from pairsmith.gateware.eta.miller.coprocessor import MillerCoprocessor
from pairsmith.gateware.eta.miller.request_bypass import RequestBypass

__all__ = ["MillerCoprocessor", "RequestBypass"]
