"""The C library of a DMA folder named `toy`, called through ctypes."""

import ctypes as c

from modelled_cores import write_modelled_folder
from modelled_stream import ModelledStream

from pairsmith.gateware.bus.dma_layout import XDMA_PAGE_BYTES
from tests.export.library.binding import BoundLibrary

_OPAQUE = c.c_uint64 * 128


class Packet(c.Structure):
    _fields_ = (
        *(("request", c.c_void_p), ("reply", c.c_void_p)),
        *(("request_size", c.c_size_t), ("reply_room", c.c_size_t), ("error", c.c_int)),
    )


class _Answer(c.Structure):
    _fields_ = (
        *(("tag", c.c_uint16), ("code", c.c_uint8), ("error", c.c_int), ("holds", c.c_bool)),
        *(("count", c.c_size_t), ("padded", c.c_void_p)),
    )


class Batch:
    def __init__(self, library, count=64, packet_size=XDMA_PAGE_BYTES):
        self._library, self.handle, self.packets = library, _OPAQUE(), (Packet * count)()
        self.requests, self.replies = (c.create_string_buffer(b"\xa5" * count * packet_size) for _ in "ab")
        arguments = (c.byref(library.serial), self.packets, count, packet_size, self.requests, self.replies)
        self.opened = library.host_call("open", self.handle, *arguments)

    def pack(self, request):
        size = self._library.manifest.data_bits // 8
        elements = c.create_string_buffer(b"".join(each.to_bytes(size) for each in request.elements))
        header = (request.tag, request.code, int(request.verdict))
        return self._library.host_call("pack", self.handle, *header, elements, len(request.elements))

    def seal(self):
        """The bytes of each packet."""
        count = self._library.shared.toy_seal(self.handle)
        return [c.string_at(each.request, each.request_size) for each in self.packets[:count]]

    def receive(self, number, reply):
        """A DMA engine writes no more than it may, but it could report more."""
        c.memmove(self.packets[number].reply, reply, min(len(reply), self.packets[number].reply_room))
        return self.receive_nothing(number, len(reply))

    def receive_nothing(self, number, size=0):
        """Report a size, with the buffer as it was."""
        return self._library.host_call("receive", self.handle, number, size)

    def transfer(self):
        for number, packet in enumerate(self.seal()):
            reply = self._library.bus.exchange(packet)
            assert len(reply) < self.packets[number].reply_room
            assert self.receive(number, reply) == "OK"

    def answers(self):
        """The tag, the error, the verdict and the elements of each."""
        shared, answer, size = self._library.shared, _Answer(), self._library.manifest.data_bits // 8
        found = []
        while shared.toy_next(self.handle, c.byref(answer)):
            places = [
                shared.toy_answer_element(c.byref(answer), c.c_size_t(n)) for n in range(answer.count + 1)
            ]
            assert places.pop() is None
            elements = tuple(int.from_bytes(c.string_at(place, size)) for place in places)
            found.append((answer.tag, self._library.errors[answer.error], answer.holds, elements))
        assert not answer.holds
        return found

    def reopen(self):
        self._library.shared.toy_reopen(self.handle)

    def wipe(self):
        self._library.shared.toy_wipe(self.handle)


class Call:
    """Each method makes it the library's device, for the next function."""

    def __init__(self, library):
        self._library, self.handle, self._batches = library, _OPAQUE(), []

    def start(self, batch, tag=0):
        return self._use(self._library.shared.toy_start(self.handle, batch and batch.handle, tag), batch)

    def resume(self, batch=None):
        return self._use(self._library.shared.toy_resume(self.handle, batch and batch.handle), batch)

    def verdict(self):
        holds = c.c_bool(True)
        error = self._library.host_call("read_verdict", self.handle, c.byref(holds))
        assert error == "OK" or not holds
        return holds.value if error == "OK" else error

    def _use(self, device, batch):
        self._batches.append(batch)
        self._library.device, self._library.present_call = c.c_void_p(device), self  # which keeps it alive
        return self


class DmaLibrary(BoundLibrary):
    """While `device` is None, a function is run to its end. `rounds` then has the batches that this took."""

    def connect(self, bus=None):
        self.bus, self.device, self._raised = bus or ModelledStream(self.manifest), None, []
        self.serial, self.packet_size = c.c_uint32(0xFFFE), XDMA_PAGE_BYTES
        for name in ("start", "resume", "answer_element"):
            getattr(self.shared, f"toy_{name}").restype = c.c_void_p
        self.shared.toy_next.restype = c.c_bool
        return self

    def call(self, function, *arguments):
        if self.device:
            return self.host_call(function, self.device, *arguments)
        self.rounds, batch = [], Batch(self, packet_size=self.packet_size)
        call = Call(self).start(batch)
        while (error := self.call(function, *arguments)) == "PENDING":
            batch.transfer()
            self.rounds.append(batch)
            call.resume(batch := Batch(self, packet_size=self.packet_size))
        self.device = None
        return error


def modelled_dma_library(folder, curve, *arguments, **changes):
    """With the arguments of `write_modelled_folder`."""
    return DmaLibrary(folder, write_modelled_folder(folder, curve, *arguments, bus="dma", **changes))
