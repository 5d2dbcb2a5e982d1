"""Write scheduled routines as instruction words, and their calls as a list."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from pairsmith.compiler.graph import Source
from pairsmith.compiler.link import CallSite
from pairsmith.compiler.machine import Machine, Slot
from pairsmith.compiler.program import InstructionWord, Issue, RegisterName
from pairsmith.compiler.registers import RegisterAllocation
from pairsmith.compiler.schedule import LEAST_WORDS, BlockSchedule
from pairsmith.compiler.windows import CodeCopy

MOST_WINDOWS = 8
_LEAST_REACH = 16
LONGEST_WAIT = 15
"""A longer pause takes empty words, which is cheaper than a wider field in every word."""


@dataclass(frozen=True)
class Assembly:
    opcodes: tuple[tuple[Slot, ...], ...]
    words: tuple[InstructionWord, ...]
    entries: list[tuple[int, tuple[int, ...]]]
    """For each call, the address of its code and the bases of its windows."""


def assemble(sites: Sequence[CallSite], registers: RegisterAllocation, machine: Machine) -> Assembly:
    """The first call's code comes first."""
    schedules = dict.fromkeys(site.schedule for site in sites)
    used = dict.fromkeys(slot for schedule in schedules for _, slot in schedule.placements.values())
    opcodes = tuple(tuple(slot for slot in used if slot.lane == lane) for lane in range(len(machine.lanes)))
    # A window's number and an offset then take no more bits than an address.
    address_bits = machine.bank_bits + (registers.rows - 1).bit_length()
    reach = max(_LEAST_REACH, 2**address_bits // MOST_WINDOWS)
    copies: dict[BlockSchedule, list[CodeCopy]] = defaultdict(list)
    chosen = []
    for site in sites:
        addresses = site.arguments + site.results
        copy = next((copy for copy in copies[site.schedule] if copy.admit(addresses)), None)
        if copy is None:
            copies[site.schedule].append(copy := CodeCopy(addresses, MOST_WINDOWS, reach))
        chosen.append(copy)
    words: list[InstructionWord] = []
    starts: dict[CodeCopy, int] = {}
    for site, copy in zip(sites, chosen, strict=True):
        if copy not in starts:
            starts[copy] = len(words)
            names = _names(site, copy, registers)
            words += _words(site.schedule, names, opcodes, machine)
    entries = [
        (starts[c], c.bases(site.arguments + site.results)) for site, c in zip(sites, chosen, strict=True)
    ]
    return Assembly(opcodes, tuple(words), entries)


def _names(site: CallSite, copy: CodeCopy, registers: RegisterAllocation) -> dict[int, RegisterName]:
    """The register of each node."""
    passed, schedule = copy.registers(), site.schedule
    names = {index: RegisterName(None, at) for index, at in registers.temporaries.get(schedule, {}).items()}
    names.update(zip(schedule.block.outputs, passed[len(site.arguments) :], strict=True))
    for index, node in enumerate(schedule.block.nodes):
        if node.kind is Source.INPUT:
            names[index] = passed[node.parameters[0]]
        elif node.kind is Source.CONSTANT:
            names[index] = RegisterName(None, registers.constants[node.parameters[0]])
        elif node.kind is Source.OFFSET:
            names[index] = RegisterName(None, *node.parameters)
    return names


def _words(
    schedule: BlockSchedule,
    names: Mapping[int, RegisterName],
    opcodes: Sequence[Sequence[Slot]],
    machine: Machine,
) -> list[InstructionWord]:
    idle = [Issue(0, (RegisterName(),) * lane.read_ports, RegisterName()) for lane in machine.lanes]
    by_tick: dict[int, list[Issue]] = defaultdict(idle.copy)
    for index, (tick, slot) in schedule.placements.items():
        ports = machine.lanes[slot.lane].read_ports
        operands = [names[operand] for operand in schedule.block.nodes[index].operands]
        # The first operands are read last, so that each operand of a unit always has the same delay.
        for early in range(slot.reads):
            reads = (*operands[early * ports :], *idle[slot.lane].reads)[:ports]
            opcode, write = (
                (0, RegisterName()) if early else (opcodes[slot.lane].index(slot) + 1, names[index])
            )
            by_tick[tick + slot.reads - 1 - early][slot.lane] = Issue(opcode, reads, write)
    # No word before the first can hold its wait, so it has none.
    # And a branch is decided in time only if the last word but one is the third or later.
    ticks = sorted({*by_tick, *range(LEAST_WORDS), schedule.length - 1})
    words = []
    for tick, following in pairwise(ticks):
        for start in range(tick, following, LONGEST_WAIT + 1):
            words.append(
                InstructionWord(tuple(by_tick[start]), min(LONGEST_WAIT, following - start - 1), last=False)
            )
    return [*words, InstructionWord(tuple(by_tick[ticks[-1]]), 0, last=True)]
