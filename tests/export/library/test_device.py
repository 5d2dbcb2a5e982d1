"""The library's use of the bus: the direct path, interrupts, and a core that stops or is missing."""

import ctypes
from itertools import count

import pytest
from modelled_bus import ModelledBus

from pairsmith.gateware.bus.registers import register_map
from tests.export.library.binding import KEYS_IN_G1, KEYS_IN_G2, Suite
from tests.export.library.every_call import other_calls, signature_calls

REGISTERS = register_map(40, 1, True)
COMMAND, STATUS, IRQ_ENABLE, OPERAND = (
    REGISTERS[name].offset for name in ("COMMAND", "STATUS", "IRQ_ENABLE", "OPERAND")
)
PUSH, LAST, RESET = (REGISTERS["COMMAND"].field(name).mask for name in ("PUSH", "LAST", "RESET"))
READY = REGISTERS["STATUS"].field("READY").mask


@pytest.fixture(scope="module")
def bus():
    return "axi-lite"


@pytest.fixture(params=[KEYS_IN_G1, KEYS_IN_G2], ids=["g1", "g2"])
def calls(toy, request):
    suite = Suite(request.param)
    return signature_calls(toy, suite, suite) | (other_calls(toy) if suite.keys == KEYS_IN_G1 else {})


class StallingBus(ModelledBus):
    """STATUS is zero from its read of this number on, until the next reset."""

    def __init__(self, manifest, stall, answers):
        super().__init__(manifest)
        self.has_stalled, self.is_stalled = False, False
        self._stall, self._polls, self._answers = stall, count(), answers

    def read(self, offset):
        if offset == STATUS and next(self._polls) == self._stall:
            self.has_stalled = self.is_stalled = True
        return 0 if self.is_stalled else super().read(offset)

    def write(self, offset, value):
        if (offset, value) == (COMMAND, RESET):
            self.is_stalled = False
        assert not self.is_stalled
        super().write(offset, value)

    def answer(self, *request):
        if request not in self._answers:
            self._answers[request] = super().answer(*request)
        return self._answers[request]


def test_a_time_out_at_any_step_gives_no_result_and_resets_the_core(toy, calls):
    answers = {}
    for name, (call, expected) in calls.items():
        for stall in count():
            bus = toy.connect(StallingBus(toy.manifest, stall, answers), max_polls=3).bus
            outcome = call()
            if not bus.has_stalled:
                break
            assert (outcome, bus.is_stalled, bus.read(STATUS)) == ("TIMEOUT", False, 1), (name, stall)
        assert stall and outcome == expected, name


class SleepyBus(ModelledBus):
    """After each command, STATUS is zero until the host has waited for the interrupt."""

    is_busy = False

    def read(self, offset):
        return 0 if self.is_busy and offset == STATUS else super().read(offset)

    def write(self, offset, value):
        self.is_busy |= offset == COMMAND
        super().write(offset, value)

    def wait(self):
        self.is_busy = False
        return bool(self.read(IRQ_ENABLE) & self.read(STATUS))


def test_every_function_waits_by_interrupt(toy, calls):
    bus = SleepyBus(toy.manifest)
    toy.connect(bus, wait=bus.wait)
    for name, (call, expected) in calls.items():
        assert (call(), bus.read(IRQ_ENABLE)) == (expected, 0), name


def mapped(library):
    """Plain memory in place of the library's core."""
    memory, device = (ctypes.c_uint32 * 1024)(), library.device
    device.context = ctypes.addressof(memory)
    device.read = ctypes.cast(library.shared.toy_mmio_read, type(device.read))
    device.write = ctypes.cast(library.shared.toy_mmio_write, type(device.write))
    return memory


@pytest.mark.parametrize("curve", ["bls12-toy", "bls12-381"])
@pytest.mark.parametrize(("status", "count"), [(READY, 1), (READY, 2), (0, 1)])
def test_an_element_reaches_mapped_registers_only_when_they_are_ready(library_of, curve, status, count):
    library, transfer = library_of(curve), (ctypes.c_uint64 * 16)()
    memory, element = mapped(library), bytes(range(1, library.manifest.data_bits // 8 + 1))
    memory[STATUS // 4] = status
    library.shared.toy_begin(transfer, ctypes.byref(library.device), 0, ctypes.c_size_t(count))
    library.shared.toy_send(transfer, element, ctypes.c_size_t(1))
    operand = sum(word << 32 * at for at, word in enumerate(memory[OPERAND // 4 :]))
    pushed = (int.from_bytes(element), PUSH | LAST * (count == 1))
    assert (operand, memory[COMMAND // 4]) == (pushed if status else (0, RESET))


def test_init_reads_mapped_registers(toy):
    memory = mapped(toy)
    assert toy.call("init") == "DEVICE"
    memory[:4] = [toy.bus.read(4 * word) for word in range(4)]
    assert (toy.call("init"), memory[COMMAND // 4]) == ("OK", RESET)


def test_every_function_refuses_a_null_device(toy, calls):
    toy.device = None
    assert {name: call() for name, (call, _) in calls.items()} == dict.fromkeys(calls, "ARGUMENT")


def test_each_error_has_its_own_phrase(toy):
    toy.shared.toy_describe.restype = ctypes.c_char_p
    phrases = {toy.shared.toy_describe(code) for code in (*toy.errors, 99)}
    assert len(phrases) == len(toy.errors) + 1
