"""The files of a design: one for each distinct module, under a name that tells it from the others."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import reduce

from pairsmith.export.netlist.heading import heading
from pairsmith.export.netlist.module import HdlModule, Namer, top_units

HEADING = "\1"
"""Where a printer wants the comment that heads its module."""
_ITSELF = "\0"
_LONGEST_WISH = 56  # with the top's name, within the 127 characters that Verilator leaves alone

Alike = Sequence[HdlModule]
"""Modules of the same logic, which are printed once."""


def print_hierarchy(top: HdlModule, print_module: Callable[[HdlModule], str], comment: str) -> dict[str, str]:
    """Each distinct module's name and text, children first. `comment` is the language's sign for one."""
    below: dict[HdlModule, None] = {}

    def list_children(parent: HdlModule) -> None:
        for module in (submodule.module for submodule in parent.submodules):
            if module not in below:
                list_children(module)
                below[module] = None

    list_children(top)
    # Names wait until it is known which modules are alike. Until then, each is a number between NULs.
    alike: dict[str, list[HdlModule]] = {}
    numbers: dict[str, int] = {}
    for module in below:
        module.name = _ITSELF * 2
        text = print_module(module)
        alike.setdefault(text, []).append(module)
        module.name = f"{_ITSELF}{numbers.setdefault(text, len(numbers))}{_ITSELF}"
    declared = [name for module in (top, *below) for name in module.declared_names()]
    namer = Namer([*top_units(top.name), *declared])
    names = [namer(f"{top.name}_{wish[-_LONGEST_WISH:]}") for wish in _wishes(list(alike.values()))]

    def finished(name: str, text: str, modules: Alike) -> str:
        text = re.sub(r"\0(\d*)\0", lambda found: names[int(found[1])] if found[1] else name, text)
        return text.replace(HEADING, heading(modules, comment))

    texts = zip([*names, top.name], [*alike.items(), (print_module(top), [top])], strict=True)
    return {name: finished(name, text, modules) for name, (text, modules) in texts}


def _wishes(groups: Sequence[Alike]) -> list[str]:
    """A module is named for its kind, for what it is a part of, and for the instances that set it apart."""
    levels = [set(range(1, modules[0].owner_level + 1)) for modules in groups]

    def wish(number: int) -> str:
        labels = (_label(groups[number], level) for level in sorted(levels[number]))
        return reduce(_qualified, labels, groups[number][0].kind)

    def set_apart(rivals: list[int], level: int) -> None:
        if len(rivals) == 1 or all(len(groups[rival][0].path) <= level for rival in rivals):
            return
        by_label = defaultdict(list)
        for rival in rivals:
            by_label[_label(groups[rival], level)].append(rival)
        for members in by_label.values():
            for member in members if len(by_label) > 1 else ():
                levels[member].add(level)
            set_apart(members, level + 1)

    by_wish = defaultdict(list)
    for number in range(len(groups)):
        by_wish[wish(number)].append(number)
    for rivals in by_wish.values():
        set_apart(rivals, 0)
    return list(map(wish, range(len(groups))))


def _label(modules: Alike, level: int) -> str:
    """The name of the instance this many levels up, if it is the same for them all."""
    labels = {"".join(module.path[level : level + 1]) for module in modules}
    return labels.pop() if len(labels) == 1 else ""


def _qualified(wish: str, label: str) -> str:
    """Both, without saying anything twice."""
    if f"_{wish}_" in f"_{label}_":
        return label
    if not label or f"_{label}_" in f"_{wish}_":
        return wish
    return f"{label}_{wish.removeprefix(label.rpartition('_')[2] + '_')}"
