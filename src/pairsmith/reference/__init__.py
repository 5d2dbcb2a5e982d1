"""Pairings and whole operations computed slowly, from their definitions. Everything takes and gives beats."""

from pairsmith.reference.built_in_requests import operation_requests
from pairsmith.reference.extension import field_product
from pairsmith.reference.operations import OPERATIONS, expected_operation, operation_packets
from pairsmith.reference.packet_requests import packet_edges, random_request
from pairsmith.reference.replies import Refusal, expected_reply, find_refusal
from pairsmith.reference.requests import edge_requests, random_pair
from pairsmith.reference.wires import packet_refusal

__all__ = [
    "OPERATIONS",
    "Refusal",
    "edge_requests",
    "expected_operation",
    "expected_reply",
    "field_product",
    "find_refusal",
    "operation_packets",
    "operation_requests",
    "packet_edges",
    "packet_refusal",
    "random_pair",
    "random_request",
]
