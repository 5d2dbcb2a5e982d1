"""The packets of `--bus dma`. The gateware, the C header, the bench and the datasheet all follow from this.

A packet is a string of 32-bit words, and its byte 0 is tdata[7:0] at every width. Header words are
little-endian. An element is big-endian, with leading zero bytes up to whole words.

A request is the core's fingerprint, a word of `REQUEST` fields, the number of its elements, and those. A
reply is a word of `REPLY` fields, and its elements if that says so. A packet of requests gives one packet of
their replies, which a word with a `PacketFault` may end early.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple, Self

from pairsmith.gateware.bus.registers import WORD_BITS, Field, words_in
from pairsmith.packets import CODE_BITS, Packets, Wire, beats_of
from pairsmith.status import Status

WORD_BYTES = WORD_BITS // 8
REQUEST_HEADER_WORDS = 3
TAG_BITS = 16
MOST_IN_FLIGHT = 512
"""The requests that may await their replies. With more, `s_axis_tready` falls until some are read."""

XDMA_PAGE_BYTES = 4096
"""The longest packet that XDMA's Linux driver never cuts, from a buffer that starts on a page.

It takes a descriptor for each page from a ring, and sets TLAST wherever that ring wraps.
"""

REPLY_MARK = 0b10


def _by_name(*fields: Field) -> dict[str, Field]:
    return {field.name: field for field in fields}


REQUEST = _by_name(
    Field("TAG", 0, "any value; the reply repeats it", TAG_BITS),
    Field("CODE", 16, "the operation; 0 is the pairing", CODE_BITS),
    Field("VERDICT", 24, "send no elements back, only whether the reply is 1"),
    Field("RESERVED", 25, "must be zero", 7),
)
REPLY = _by_name(
    Field("TAG", 0, "the request's", TAG_BITS),
    Field("CODE", 16, "the request's", CODE_BITS),
    Field("STATUS", 24, "0, or why there is no result", 4),
    Field("TRUE", 28, "a verdict of true; never with a nonzero STATUS or with ELEMENTS"),
    Field("ELEMENTS", 29, "the reply's elements follow"),
    Field("MARK", 30, f"always {REPLY_MARK}, so that neither all zeros nor all ones is a reply", 2),
)


class PacketFault(IntEnum):
    """The statuses beyond the core's. A word with one ends its packet, and its TAG and CODE are zero."""

    MALFORMED = 6
    """The replies before it hold. The rest of the packet was dropped."""
    ABANDONED = 7
    """The replies before it are void too."""

    def text(self) -> str:
        return {
            PacketFault.MALFORMED: "the packet is malformed, or was made for another core",
            PacketFault.ABANDONED: "the core was reset while it held the packet",
        }[self]

    def packed(self) -> bytes:
        return _word(REPLY, STATUS=self, MARK=REPLY_MARK)


@dataclass(frozen=True)
class DmaRequest:
    elements: Sequence[int]
    code: int = 0
    tag: int = 0
    verdict: bool = False


@dataclass(frozen=True)
class DmaLayout:
    """What the packets of one core depend on."""

    fingerprint: int
    """The value that CONFIG has on AXI-Lite."""
    data_bits: int
    reply_elements: Mapping[int, int]
    """For each code that the core has, those that a reply may bring: none if it is a verdict."""

    @classmethod
    def of(
        cls, fingerprint: int, data_bits: int, pairing_beats: int, operations: Mapping[int, Packets]
    ) -> Self:
        """`pairing_beats` is the length of the pairing's reply. `operations` are by code, and may be none."""
        lengths = {
            code: 0 if [part.wire for part in each.reply] == [Wire.VERDICT] else beats_of(each.reply)
            for code, each in operations.items()
        }
        return cls(fingerprint, data_bits, {0: pairing_beats} | lengths)

    @property
    def element_words(self) -> int:
        return words_in(self.data_bits)

    @property
    def element_bytes(self) -> int:
        """With the padding."""
        return self.element_words * WORD_BYTES

    def request_bytes(self, elements: int) -> int:
        return REQUEST_HEADER_WORDS * WORD_BYTES + elements * self.element_bytes

    def reply_bytes(self, code: int) -> int:
        """Those of the longest reply to this operation."""
        return WORD_BYTES + self.reply_elements.get(code, 0) * self.element_bytes

    def most_reply_bytes(self, requests: Iterable[DmaRequest]) -> int:
        """The room to allow for the packet that answers these, even if it ends in a fault."""
        return WORD_BYTES + sum(
            WORD_BYTES if each.verdict else self.reply_bytes(each.code) for each in requests
        )

    def pack_request(self, request: DmaRequest) -> bytes:
        """A packet is one or more of these, joined."""
        fields = _word(REQUEST, TAG=request.tag, CODE=request.code, VERDICT=request.verdict)
        count = len(request.elements)
        return _little(self.fingerprint) + fields + _little(count) + self._elements(request.elements)

    def pack_reply(self, request: DmaRequest, status: int, elements: Sequence[int]) -> bytes:
        """What comes back for a request to which a stream core gives this status and these elements."""
        if request.code not in self.reply_elements:
            status = Status.UNKNOWN_OPERATION
        follow = not status and not request.verdict and self.reply_elements[request.code] > 0
        is_true = not status and not follow and elements[0] == 1 and not any(elements[1:])
        fields = {"TAG": request.tag, "CODE": request.code, "STATUS": status, "MARK": REPLY_MARK}
        header = _word(REPLY, **fields, TRUE=is_true, ELEMENTS=follow)
        return header + self._elements(elements if follow else ())

    def _elements(self, elements: Iterable[int]) -> bytes:
        return b"".join(element.to_bytes(self.element_bytes, "big") for element in elements)


def _word(fields: Mapping[str, Field], **values: int) -> bytes:
    for name, value in values.items():
        if not 0 <= value < 1 << fields[name].bits:
            raise ValueError(f"{name} has {fields[name].bits} bits, and cannot be {value}")
    return _little(sum(value << fields[name].low for name, value in values.items()))


def _little(word: int) -> bytes:
    return word.to_bytes(WORD_BYTES, "little")


class DmaBeat(NamedTuple):
    last: int
    keep: int
    data: int


def cut_into_beats(packet: bytes, beat_bytes: int) -> Iterator[DmaBeat]:
    for start in range(0, len(packet), beat_bytes):
        part = packet[start : start + beat_bytes]
        is_last = start + len(part) == len(packet)
        yield DmaBeat(is_last, (1 << len(part)) - 1, int.from_bytes(part, "little"))
