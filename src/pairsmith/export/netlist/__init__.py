"""From an Amaranth component to modules of width-exact expressions, for the two printers."""

import sys
from functools import cache

from amaranth.lib import wiring

from pairsmith.export.netlist.builder import ModuleBuilder
from pairsmith.export.netlist.connectivity import Connectivity
from pairsmith.export.netlist.module import HdlModule
from pairsmith.export.netlist.scopes import Elaboration
from pairsmith.export.netlist.shortcuts import take_shortcuts
from pairsmith.gateware.shared import sharing

# A sum of n terms is a tree n deep.
_RECURSION_LIMIT = 50_000


def convert(top: wiring.Component, name: str) -> HdlModule:
    """The top module, whose ports are `clk`, `rst` and the component's members."""

    def module(component: wiring.Component, kind: str, is_top: bool) -> HdlModule:
        design = Elaboration(component, kind, shared_module, is_top=is_top)
        for scope in design.root.family():
            take_shortcuts(scope)
        design.root.kind = kind
        connectivity = Connectivity(design)
        clocking = [net for net in (design.clk, design.rst) if is_top or net in connectivity.live]
        ports = dict.fromkeys(clocking + design.inputs, True) | dict.fromkeys(design.outputs, False)
        return ModuleBuilder(name, design, connectivity, design.root, ports).module

    @cache
    def shared_module(key: str) -> HdlModule:
        return module(definitions[key], key, is_top=False)

    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _RECURSION_LIMIT))
    try:
        with sharing() as definitions:
            return module(top, name, is_top=True)
    finally:
        sys.setrecursionlimit(limit)
