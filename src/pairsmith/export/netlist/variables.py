"""The wires of a module that only its one clocked process needs."""

from graphlib import CycleError, TopologicalSorter

from pairsmith.export.netlist.module import HdlModule
from pairsmith.export.netlist.words import Word


def process_variables(module: HdlModule) -> list[str]:
    """Their names, each after those that it reads.

    As VHDL variables they are computed once a cycle. As signals they would be computed for each glitch, and
    every bit that changed would be an event.
    """
    if len(module.processes) > 1:
        return []
    sources = {name: _names_read(module, name, word) for name, word in module.assignments}
    signals = [port.name for port in module.ports] + [s.name for s in module.signals if s.attributes]
    signals += [name for submodule in module.submodules for name in submodule.connections]
    signals += module.processes
    while signals:
        signals += sources.pop(signals.pop(), ())
    try:
        return [name for name in TopologicalSorter(sources).static_order() if name in sources]
    except CycleError:  # some bits of a wire depend on its others, which only a signal can do
        return []


def _names_read(module: HdlModule, name: str, word: Word) -> list[str]:
    names, pending = {}, list(word.operands if module.names.get(word) == name else [word])
    while pending:
        if (word := pending.pop()) in module.names:
            names[module.names[word]] = True
        else:
            pending += word.operands
    return list(names)
