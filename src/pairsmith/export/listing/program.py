"""The listing of a processor: its opcodes, its calls, its routines and its constants."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from string import ascii_lowercase

from amaranth.lib import data

from pairsmith.compiler.machine import Kind, NumberFormat
from pairsmith.compiler.program import Condition, OperationStart, Program
from pairsmith.export.listing.assembly import base_name, branch_text, edge_actions, expression, routine_texts
from pairsmith.export.listing.disassembly import Disassembly
from pairsmith.export.listing.prose import Columns, comment, formula, heading, quoted, table
from pairsmith.export.templates import render
from pairsmith.formulas.origin import Origin
from pairsmith.formulas.stage import Label

_REFUSAL = ("for any other code", "It runs while the core refuses the request.")
_LARGEST_NAMED_CONSTANT = 64


def program_lines(program: Program, operations: Mapping[int, tuple[str, str]]) -> Iterator[str]:
    """`operations` has the name and the summary of each, by code."""
    listing = _Listing(program, operations)
    yield from heading("The processor")
    yield from listing.legend()
    yield from heading("Opcodes")
    yield from _opcodes(program)
    yield from heading("Calls")
    yield from listing.calls()
    yield from heading("Stages")
    yield from _stages(call.label for call in program.calls)
    yield from heading("Routines")
    yield from listing.routines()
    yield from heading("Constants")
    yield from _constants(program)
    if program.data:
        yield from heading("Data memory")
        yield from table(
            ("address", "word", ""), [(at, f"{word:x}", "") for at, word in enumerate(program.data)]
        )


class _Listing:
    """The numbers come from the decoded words. The compiler supplies only names, and what is wired in."""

    def __init__(self, program: Program, operations: Mapping[int, tuple[str, str]]) -> None:
        self._program, self._operations, self._roms = program, operations, Disassembly(program)
        self._callers: dict[int, list[int]] = defaultdict(list)
        """The calls of each routine, by its address."""
        for number, call in enumerate(self._roms.calls):
            self._callers[call.address].append(number)
        self._windows = {address: self._windows_of(address) for address in self._callers}
        self._loading = set(filter(self._has_loads, self._callers))

    def legend(self) -> list[str]:
        program, machine = self._program, self._program.machine
        branches = (call.branch for call in program.calls if call.branch)
        return render(
            "listing.txt",
            program=program,
            machine=machine,
            kinds={slot.operation.kind.value for slots in program.opcodes for slot in slots},
            room=max((each.count for each in branches if each.condition is Condition.ROOM), default=0),
            roms=[
                (rom.name, len(rom.words), rom.layout.size, _bit_ranges(rom.fields))
                for rom in (self._roms.call_rom, *self._roms.code_roms)
            ],
        ).splitlines()

    def calls(self) -> Iterator[str]:
        """Under each operation or procedure, and indented by the loops that they are in."""
        program, calls = self._program, self._roms.calls
        cells = [
            (number, f"{word:x}", call.address)
            for number, (call, word) in enumerate(zip(calls, self._roms.call_rom.words, strict=True))
        ]
        columns = Columns(("call", self._roms.call_rom.name, "routine", "name; windows; what follows"), cells)
        titles = {start.call: self._operation(code, start) for code, start in program.starts.items()}
        titles |= {number: _procedure(label) for number, label in program.procedures.items()}
        titles.setdefault(0, comment("Every request starts here."))
        stage = None
        for number, depth in enumerate(self._loop_depths()):
            label = program.calls[number].label
            if number in titles:
                if number:
                    yield ""
                yield from [*titles[number], columns.header]
            if number in titles or (label.stage, label.caller) != stage:
                stage = label.stage, label.caller
                caller = f" ({quoted(label.caller.function)})" if label.caller else ""
                yield from comment(f"Stage: {quoted(label.stage)}{caller}", indent=2)
            yield columns.row(*cells[number], ". " * depth + self._call_text(number))

    def routines(self) -> Iterator[str]:
        roms, instructions = self._roms.code_roms, self._roms.instructions
        words = [
            [f"{word:x}" for word in side_by_side]
            for side_by_side in zip(*(r.words for r in roms), strict=True)
        ]
        longest = max(call.length for call in self._program.calls)
        titles = ("address", *(rom.name for rom in roms), "tick", "operations")
        columns = Columns(titles, ((at, *each, longest) for at, each in enumerate(words)))
        for start in sorted(self._callers):
            addresses = self._roms.routine(start)
            body = instructions[addresses.start : addresses.stop]
            ticks = accumulate((1 + each.wait for each in body), initial=0)
            if start:
                yield ""
            yield from self._routine_title(start)
            yield columns.header
            for address, tick, text in zip(
                addresses, ticks, routine_texts(self._program, body), strict=False
            ):
                yield columns.row(address, *words[address], tick, text)

    def _routine_title(self, address: int) -> Iterator[str]:
        """Formulas that compute the same share their code, so it may have several names."""
        labels = [self._program.calls[number].label for number in self._callers[address]]
        names = " / ".join(dict.fromkeys(quoted(label.routine) for label in labels))
        yield from comment(f"Routine {address}: {names}")
        origins = dict.fromkeys(origin for label in labels for origin in label.origins)
        for origin in origins:
            yield from formula(origin)
        if not origins:
            yield from comment("It has no formula: the compiler adds it.", indent=2)

    def _operation(self, code: int, start: OperationStart) -> list[str]:
        name, summary = self._operations.get(code, _REFUSAL)
        program = self._program
        coded = f", code {code}" if program.dispatches and code in self._operations else ""
        statuses = int(program.has_status)
        places = {
            "Head": program.inputs[: start.head],
            "Group": program.inputs[: start.group],
            "Status": start.outputs[:statuses],
            "Reply": start.outputs[statuses:],
        }
        lines = [*comment(f"Operation {quoted(name)}{coded}"), *comment(quoted(summary), indent=2)]
        for part, addresses in places.items():
            if addresses:
                lines += comment(f"{part}: {' '.join(map(base_name, addresses))}", indent=2)
        return lines

    def _call_text(self, number: int) -> str:
        call, label = self._roms.calls[number], self._program.calls[number].label
        bases = [f"w{window}={base_name(call.bases[window])}" for window in self._windows[call.address]]
        if call.address in self._loading:
            bases.append(f"data={call.data}")
        onward = ", ".join(edge_actions(call.onward))
        if call.branch:
            taken = branch_text(call.branch, is_dispatch=number == 0)
            may_fall_through = onward and call.branch.condition not in (Condition.CALL, Condition.RETURN)
            onward = f"{taken}; else {onward}" if may_fall_through else taken
        name = quoted(label.routine).replace('"', "'")
        return "; ".join(filter(None, (f'"{name}"', " ".join(bases), onward)))

    def _loop_depths(self) -> Iterator[int]:
        """A loop is a branch back to its first call."""
        changes: Counter[int] = Counter()
        for number, call in enumerate(self._roms.calls):
            branch = call.branch
            if (
                branch
                and branch.condition not in (Condition.CALL, Condition.RETURN)
                and branch.edge.call <= number
            ):
                changes[branch.edge.call] += 1
                changes[number + 1] -= 1
        return accumulate(changes[number] for number in range(len(self._roms.calls)))

    def _windows_of(self, address: int) -> list[int]:
        issues = (issue for at in self._roms.routine(address) for issue in self._roms.instructions[at].issues)
        return sorted(
            {r.window for issue in issues for r in (*issue.reads, issue.write) if r.window is not None}
        )

    def _has_loads(self, address: int) -> bool:
        return any(
            issue.opcode and slots[issue.opcode - 1].operation.kind is Kind.LOAD
            for at in self._roms.routine(address)
            for issue, slots in zip(self._roms.instructions[at].issues, self._program.opcodes, strict=True)
        )


def _bit_ranges(fields: Mapping[str, data.Field]) -> list[str]:
    """Highest first, as a word is written."""
    ranges = []
    for name, field in fields.items():
        highest = f"{field.offset + field.width - 1}:" if field.width > 1 else ""
        ranges.append(f"{name}[{highest}{field.offset}]")
    return comment(", ".join(reversed(ranges)), indent=4)


def _procedure(label: Label) -> list[str]:
    formulas = (line for origin in label.origins for line in formula(origin))
    return [*comment(f"Procedure {quoted(label.routine)}"), *formulas]


def _opcodes(program: Program) -> list[str]:
    rows = []
    for lane, slots in enumerate(program.opcodes):
        for opcode, slot in enumerate(slots, 1):
            operation = slot.operation
            value = expression(operation.kind, operation.parameters, ascii_lowercase[: operation.operands])
            latency = slot.ready - (slot.reads - 1)  # the opcode comes with the last of the reads
            rows.append(
                (lane, opcode, program.machine.unit_names[lane, slot.unit], latency, slot.busy, value)
            )
    return table(("lane", "opcode", "unit", "latency", "interval", "result"), rows)


def _stages(labels: Iterable[Label]) -> Iterator[str]:
    """The formulas that make the calls."""
    callers: dict[str, dict[Origin, None]] = defaultdict(dict)
    for label in labels:
        if label.caller:
            callers[label.stage][label.caller] = None
    for stage, origins in callers.items():
        yield from comment(f"Stage: {quoted(stage)}")
        for origin in origins:
            yield from formula(origin)


def _constants(program: Program) -> list[str]:
    known = _small_constants(program.machine.format)
    rows = [(f"c{at}", f"{word:x}", known.get(word, "")) for at, word in sorted(program.constants.items())]
    return table(("register", "word", "value, if it is small"), rows)


def _small_constants(form: NumberFormat) -> dict[int, str]:
    """By word. In Montgomery form an element's word is not that of the integer of the same name."""
    known: dict[int, str] = {}
    for value in sorted(
        range(-_LARGEST_NAMED_CONSTANT, _LARGEST_NAMED_CONSTANT + 1), key=lambda v: (abs(v), -v)
    ):
        known.setdefault(form.encode(form.held_as(value)), str(value))
        if 0 <= value < form.modulus:
            known.setdefault(form.encode(value), f"the integer {value}")
    return known
