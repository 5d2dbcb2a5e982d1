"""The C library of a core named `toy`, called through ctypes. An error comes back as its name."""

import ctypes as c
import re
from typing import NamedTuple

from modelled_bus import ModelledBus
from modelled_cores import write_modelled_folder

from tests.export.library.compiling import link

KEYS_IN_G1, KEYS_IN_G2 = 0, 1
_STALE = b"\xa5"
_READ = c.CFUNCTYPE(c.c_uint32, c.c_void_p, c.c_uint32)
_WRITE = c.CFUNCTYPE(None, c.c_void_p, c.c_uint32, c.c_uint32)
_WAIT = c.CFUNCTYPE(c.c_bool, c.c_void_p)


class Suite(NamedTuple):
    keys: int
    tag: bytes = b"TEST_SIG_POP_"
    proof_tag: bytes = b"TEST_POP_POP_"


class Bytes(c.Structure):
    _fields_ = (("data", c.c_char_p), ("size", c.c_size_t))


class Device(c.Structure):
    _fields_ = (
        *(("read", _READ), ("write", _WRITE), ("wait", _WAIT)),
        *(("context", c.c_void_p), ("max_polls", c.c_uint32)),
    )


class _Suite(c.Structure):
    _fields_ = (("keys", c.c_int), ("tag", Bytes), ("proof_tag", Bytes))


class _EthereumOutput(c.Structure):
    _fields_ = (("bytes", c.c_uint8 * 256), ("size", c.c_size_t))


class BoundLibrary:
    """Every call also checks that an error leaves the output zero or false, and that none overruns it."""

    def __init__(self, folder, manifest, *more_sources, without=None):
        self.folder, self.manifest, self.curve = folder, manifest, manifest.load_curve()
        shared = link(folder, folder / "toy.so", "-shared", "-fPIC", *more_sources, without=without)
        self.shared = c.CDLL(str(shared))
        enumerators = re.findall(
            r"TOY_(?:ERROR_)?(\w+) = (-?\d+)", (folder / "driver/toy_driver.h").read_text()
        )
        self.errors = {int(value): name for name, value in enumerators}
        self.connect()

    def connect(self, bus=None, wait=None, max_polls=0):
        self.bus = bus = bus or ModelledBus(self.manifest)
        self._raised = []
        read, write = _READ(self._guarded(bus.read)), _WRITE(self._guarded(bus.write))
        self.device = Device(read, write, _WAIT(self._guarded(wait)) if wait else _WAIT(), None, max_polls)
        return self

    def host_call(self, function, *arguments):
        """Of a function that takes no device."""
        code = getattr(self.shared, f"toy_{function}")(*map(_to_c, arguments))
        if self._raised:
            raise self._raised.pop()
        return self.errors[code]

    def call(self, function, *arguments):
        return self.host_call(function, self.device and c.byref(self.device), *arguments)

    def verdict(self, function, *arguments):
        holds = c.c_uint8(_STALE[0])
        error = self.call(function, *arguments, c.byref(holds))
        assert holds.value in ((0, 1) if error == "OK" else (0,))
        return bool(holds.value) if error == "OK" else error

    def output(self, function, *arguments, size):
        return _filled(size, lambda room: self.call(function, *arguments, room, size))

    def expand_message(self, message, tag, size):
        return _filled(size, lambda room: self.host_call("expand_message", message, tag, room, size))

    def hash_to_curve(self, degree, message, tag):
        size = 2 * degree * self.manifest.data_bits // 8
        return _filled(size, lambda room: self.call(f"hash_to_g{degree}", message, tag, room))

    def aggregate_verify(self, suite, keys, messages, signature):
        work = c.create_string_buffer((len(messages) + 1) * 6 * self.manifest.data_bits // 8)
        return self.verdict("bls_aggregate_verify", suite, keys, messages, len(messages), signature, work)

    def ethereum_call(self, address, data):
        output = _EthereumOutput.from_buffer_copy(_STALE * c.sizeof(_EthereumOutput))
        error = self.call("ethereum_call", c.c_uint(address), data, c.byref(output))
        assert not any(output.bytes[output.size :]) and (output.size == 0) == (error != "OK")
        return bytes(output.bytes[: output.size]) if error == "OK" else error

    def sha256(self, parts):
        digest = c.create_string_buffer(32)
        self.shared.toy_sha256.restype = c.c_bool
        assert self.shared.toy_sha256(_to_c(parts), _to_c(len(parts)), digest)
        return digest.raw

    def _guarded(self, access):
        """An exception cannot pass through C, so it waits, and the bus is dead until the call returns."""

        def callback(_, *arguments):
            try:
                return 0 if self._raised else access(*arguments)
            except Exception as error:
                self._raised.append(error)
                return 0

        return callback


def modelled_library(folder, curve, *arguments, **changes):
    """With the arguments of `write_modelled_folder`."""
    return BoundLibrary(folder, write_modelled_folder(folder, curve, *arguments, **changes))


def _filled(size, call):
    room = c.create_string_buffer(_STALE * (size + 8), size + 8)
    error = call(room)
    assert room.raw[size:] == _STALE * 8
    assert error == "OK" or not any(room.raw[:size])
    return room.raw[:size] if error == "OK" else error


def _to_c(value):
    match value:
        case Suite(keys, tag, proof_tag):
            return c.byref(_Suite(keys, _to_c(tag), _to_c(proof_tag)))
        case bytes():
            return Bytes(value or None, len(value))
        case list():
            return (Bytes * len(value))(*map(_to_c, value))
        case int():
            return c.c_size_t(value)
    return value
