"""The registers of an AXI-Lite core, with the reference behind them instead of a design."""

from collections import deque

from pairsmith import reference
from pairsmith.gateware.bus.registers import register_map
from pairsmith.packets import PAIRING
from pairsmith.status import Status

MODELLED_CONFIG = 1


class SlaveError(AssertionError):
    """An access that the real slave answers with SLVERR."""


class ModelledBus:
    """Each reply is there at once, and the next request waits until it is taken, as in a one-request core.

    `operations` has the name of each whole request's operation, or its code if the core has none such.
    """

    def __init__(self, manifest):
        self.operations = []
        self._manifest, self._curve, self._keys = manifest, manifest.load_curve(), manifest.load_keys()
        self._names = {0: PAIRING} | {each.code: name for name, each in (manifest.operations or {}).items()}
        registers = register_map(manifest.data_bits, MODELLED_CONFIG, bool(manifest.operations))
        self._words = {
            register.offset + 4 * word: (register, word)
            for register in registers.values()
            for word in range(register.words)
        }
        self._commands = {field.name: field.mask for field in registers["COMMAND"].fields}
        self._status = {field.name: field.low for field in registers["STATUS"].fields}
        self._operand = 0
        self._reset()

    def read(self, offset):
        register, word = self._decode(offset)
        if register.name == "RESULT":
            _require(self._reply, "a read of RESULT without VALID")
            return self._reply[0] >> 32 * word & 0xFFFFFFFF
        if register.name == "STATUS":
            flags = {"READY": self._is_ready, "VALID": bool(self._reply), "LAST": len(self._reply) == 1}
            flags["CODE"] = self._reply_status if self._reply else 0
            return sum(value << self._status[name] for name, value in flags.items())
        held = {"IRQ_ENABLE": self._irq_enable, "OPERATION": self._code}
        return held.get(register.name, register.value or 0)

    def write(self, offset, value):
        register, word = self._decode(offset)
        _require("W" in register.access, f"a write to {register.name}")
        if register.name == "OPERAND":
            _require(self._is_ready, "a write to OPERAND without READY")
            _require(not value << 32 * word >> self._manifest.data_bits, "a bit above the element")
            self._operand = self._operand & ~(0xFFFFFFFF << 32 * word) | value << 32 * word
        elif register.name == "OPERATION":
            _require(self._is_ready and not self._request, "a write to OPERATION during a request")
            self._code = value & register.field("CODE").mask
        elif register.name == "IRQ_ENABLE":
            self._irq_enable = value & sum(field.mask for field in register.fields)
        else:
            self._obey({name for name, mask in self._commands.items() if value & mask})

    def answer(self, operation, request):
        """The status and the beats of the reply."""
        manifest = self._manifest
        if operation == PAIRING:
            power = int(manifest.gt_power or 1)
            return reference.expected_reply(self._curve, request, manifest.pairing, manifest.checks, power)
        if operation in self._names.values():
            return reference.expected_operation(self._curve, operation, request, self._keys)
        return int(Status.UNKNOWN_OPERATION), (0,)

    @property
    def _is_ready(self):
        return self._pushed_is_last is None

    def _decode(self, offset):
        _require(offset & ~3 in self._words, f"an access at {offset:#05x}, which is unmapped")
        return self._words[offset & ~3]

    def _obey(self, commands):
        if "RESET" in commands:
            self._reset()
            return
        _require(self._is_ready or "PUSH" not in commands, "a PUSH without READY")
        _require(self._reply or "POP" not in commands, "a POP without VALID")
        if "POP" in commands:
            self._reply.popleft()
        if "PUSH" in commands:
            self._pushed_is_last = "LAST" in commands
        if not self._is_ready and not self._reply:
            self._take_operand()

    def _take_operand(self):
        self._request.append(self._operand)
        is_last, self._pushed_is_last = self._pushed_is_last, None
        if is_last:
            operation, request = self._names.get(self._code, self._code), tuple(self._request)
            self._end_request()
            self.operations.append(operation)
            self._reply_status, beats = self.answer(operation, request)
            self._reply = deque(beats)

    def _end_request(self):
        self._request, self._code = [], 0
        if self._manifest.wipe_cycles is not None:
            self._operand = 0

    def _reset(self):
        self._end_request()
        self._reply, self._reply_status = deque(), 0
        self._pushed_is_last, self._irq_enable = None, 0


def _require(condition, access):
    if not condition:
        raise SlaveError(access)
