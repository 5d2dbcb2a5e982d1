"""The listing has the HDL's words, and its text, run as it is written, computes what the formulas do."""

import ast
import random
import re
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import pytest
from listings import assert_holds, listed_words, rows
from toy_machines import FACTOR, P, evaluate, random_loops, toy_machine

import pairsmith
from pairsmith.compiler import compile_task, compile_tasks
from pairsmith.compiler.machine import Kind
from pairsmith.export.listing.assembly import expression
from pairsmith.export.listing.program import program_lines
from pairsmith.formulas.control import routine
from pairsmith.formulas.element import Test as SelectTest
from pairsmith.formulas.eta import miller_loop
from pairsmith.formulas.evaluate import Evaluated
from pairsmith.formulas.stage import stage
from pairsmith.formulas.task import Reply, Task


def listing_of(program):
    return "\n".join(program_lines(program, {code: ("toy", "") for code in program.starts})) + "\n"


class ListedProcessor:
    """A toy machine that has only the listing's text."""

    def __init__(self, listing):
        self.listing, self.tick, self.in_flight = listing, 0, []
        self.registers = {
            int(r[1:]): int(word, 16) for r, word, *_ in map(str.split, rows(listing, "Constants"))
        }
        opcodes = (line.split(maxsplit=5) for line in rows(listing, "Opcodes"))
        self.latencies = {(unit, self.form(value)): int(latency) for _, _, unit, latency, _, value in opcodes}
        self.calls = [line.split(maxsplit=3)[2:] for line in rows(listing, "Calls")]
        self.code = [line.split(maxsplit=3)[3] for line in rows(listing, "Routines")]

    @staticmethod
    def form(value):
        return re.sub(r"w\d\[\d+\]|\b[rc]\d+|\b[a-d]\b", "x", value)

    def wait(self, ticks):
        self.tick += ticks
        self.registers |= {at: word for tick, at, word in sorted(self.in_flight) if tick <= self.tick}
        self.in_flight = [each for each in self.in_flight if each[0] > self.tick]

    def run_routine(self, start, bases):
        def address(name):
            window, offset = re.fullmatch(r"(?:w(\d)\[|[rc])(\d+)\]?", name).groups()
            return int(offset) + (bases[window] if window else 0)

        functions = {
            "reduce": int,
            "export": int,
            "is_zero": lambda a: 0 if a % P else pow(FACTOR, -1, P),
            "inverse": lambda a, k: k * pow(a, P - 2, P),
        }
        for text in self.code[start:]:
            for unit, target, value in re.findall(r"(\w+): (\S+) = ([^|]*[^| ])", text):
                known = re.sub(
                    r"w\d\[\d+\]|\b[rc]\d+", lambda name: str(self.registers[address(name[0])]), value
                )
                word = eval(known, functions) * (FACTOR if unit == "multiplier" else 1) % P
                self.in_flight.append(
                    (self.tick + self.latencies[unit, self.form(value)], address(target), word)
                )
            self.wait(1 + sum(map(int, re.findall(r"wait (\d+)", text))))
            if text.endswith("end"):
                return

    def answer(self, code, beats):
        title = re.search(rf"(?s)# Operation toy, code {code}\n(.*?)\n +(\d+) ", self.listing)
        places = {
            part: [int(name[1:]) for name in names.split()]
            for part, names in re.findall(r"(Head|Group|Status|Reply): (.*)", title[1])
        }
        stride, room = map(int, re.search(r"moves on by (\d+) .* up to (\d+)", self.listing).groups())
        unread, number, kept, item, items, counters = list(beats), 0, int(title[2]), 0, 0, Counter()

        def load(part):
            self.registers |= {address: unread.pop(0) for address in places[part]}

        load("Head")
        while True:
            start, text = self.calls[number]
            windows = re.findall(r"w(\d)=r(\d+)(\+item)?", text)
            self.run_routine(
                int(start), {w: int(at) + (item - 1) * stride * bool(moves) for w, at, moves in windows}
            )
            actions = text.split('"')[-1]
            if branch := re.search(r"if (.*?): ([^;]*)(?:; else (.*))?", actions):
                if counted := re.fullmatch(r"counter (\d) has not reached (\d+)", branch[1]):
                    counters[counted[1]] = (counters[counted[1]] + 1) % int(counted[2])
                    holds = counters[counted[1]] > 0
                elif "item" in branch[1]:
                    holds = item < items
                    item = (item + 1) * holds
                elif "batch" in branch[1]:
                    holds = bool(unread) and item < room
                    items, item = item, (item + 1) * holds
                else:
                    holds = bool(unread)
                actions = branch[2] if holds != ("no " in branch[1]) else branch[3] or ""
            self.wait(sum(map(int, re.findall(r"wait (\d+)", actions))))
            if "load a group" in actions:
                load("Group")
            if "reply" in actions:
                return self.registers[places["Status"][0]], [self.registers[at] for at in places["Reply"]]
            kept = number + 1 if "enter" in actions else kept
            jump = re.search(r"(?:goto|enter) (\d+)", actions)
            number = (
                int(jump[1]) if jump else kept if re.search("return|the operation", actions) else number + 1
            )


@pytest.mark.parametrize(
    "shape", [{"read_ports": 1}, {"adders": 3, "terms": 3, "fused": True, "contexts": 2}], ids=str
)
def test_the_text_computes_what_the_formulas_do(shape):
    seen = ""
    for seed in range(0, 8, 2):
        tasks, rng = {0: random_loops(seed), 9: random_loops(seed + 1, has_batch=False)}, random.Random(seed)
        seen += (listing := listing_of(compile_tasks(tasks, toy_machine(**shape))))
        for code, groups in product(tasks, (1, 5)):
            beats = [rng.randrange(P) for _ in range(3 + 3 * groups)]
            assert ListedProcessor(listing).answer(code, beats) == evaluate(tasks[code], beats), (seed, code)
    for construct in (
        r"\d\+item",
        "if counter",
        r"enter \d+\n",
        r"\d: read",
        r' \. \. "',
        "# Procedure alone",
    ):
        assert re.search(construct, seen), construct


@pytest.mark.parametrize(
    ("kind", "parameters", "operands", "text"),
    [
        (Kind.ROTATED_SUM, (1, 0, -2), "abc", "a - 2*u*c"),
        (Kind.WHOLE_SUM, (2, -1), "ab", "integer(2*a - b)"),
        (Kind.SELECT, (SelectTest.NEGATIVE,), "abc", "b if negative(a) else c"),
        (Kind.FROBENIUS, (-1,), "a", "frobenius(a, -1)"),
        (Kind.LOAD, (), "7", "data[7]"),
    ],
)
def test_operations_that_the_toy_machine_lacks(kind, parameters, operands, text):
    assert expression(kind, parameters, operands) == text


@pytest.fixture(scope="module", params=[("eta2-7a", "verilog"), ("eta3-5m", "vhdl")], ids=str)
def eta_core(request, curve_file, tmp_path_factory):
    name, hdl = request.param
    folder = tmp_path_factory.mktemp("listed")
    manifest = pairsmith.build(curve_file(name), folder, arch="karatsuba", hdl=hdl, name="toy")
    return folder, manifest, (folder / "toy.listing.txt").read_text()


def test_the_words_are_those_of_the_hdl(eta_core):
    folder, _, listing = eta_core
    (sequencer,), (bank,) = folder.glob("*sequencer.v*"), folder.glob("*bank_0.v*")
    words = listed_words(listing)
    assert words.keys() == {"calls", "code"}
    for name, listed in words.items():
        assert_holds(sequencer, name, listed)
    assert_holds(
        bank, "rows", {int(c[1:]): word for c, word, *_ in map(str.split, rows(listing, "Constants"))}
    )
    assert "`toy.listing.txt` lists the Miller datapath's" in (folder / "datasheet.md").read_text()


def test_the_miller_schedule_computes_the_loop(eta_core):
    _, manifest, listing = eta_core
    curve = manifest.load_curve()
    loop, field, rng = miller_loop(curve, manifest.pairing), curve.field.context, random.Random(1)
    request = [field([rng.randrange(curve.characteristic) for _ in range(curve.m)]) for _ in range(4)]
    prose = listing.replace("\n# ", " ")
    iterations, period = map(int, re.search(r"(\d+) iterations starts every (\d+)", prose).groups())
    starts = defaultdict(list)
    for cycle, latency, text in (line.split(maxsplit=2) for line in rows(listing, "The Miller datapath")):
        name, later, first = re.fullmatch(r"(\w+) = ([^;]*)(?:; first: (.*))?", text).groups()
        is_move = re.fullmatch(r"\w+_age\d+", name)
        for turn in range(iterations + 9 if is_move else iterations):
            value = first if first and not turn else later
            starts[int(cycle) + turn * period].append((name, int(latency), value))

    now = defaultdict(field.zero, {f"input{i}": element for i, element in enumerate(request)})
    earlier, arrivals, outputs = now, defaultdict(dict), []
    functions = {"frobenius": lambda a, k: (field(0) + a).frobenius(k)}
    for cycle in range(max(starts) + 1):
        earlier, now = now, now | arrivals[cycle]
        for name, latency, value in starts[cycle]:
            code = re.sub(
                r"\b([a-z]\w*)\b(')?(?!\()", lambda r: f"{'earlier' if r[2] else 'now'}['{r[1]}']", value
            )
            arrivals[cycle + latency][name] = eval(code, functions | {"now": now, "earlier": earlier})
            outputs += [arrivals[cycle + latency][name]] * (name == "output")
    expected = [each.value for each in loop.run(tuple(map(Evaluated, request)))]
    assert sorted(map(str, outputs[-len(expected) :])) == sorted(map(str, expected))
    assert "Formula: pairsmith.formulas.eta." in listing.split("The processor")[0]


def test_a_routine_has_its_name_its_formula_and_its_source():
    @routine("norm")
    def norm(a, b):
        """The norm of a + b·u,
        for u² = −1.

        This paragraph is for a reader of the Python.

        Source: any
        textbook.
        """
        return (a * a + b * b,)

    listing = listing_of(compile_task(Task.of_elements(2, lambda group: Reply(norm(*group))), toy_machine()))
    title = re.search(r"# Routine \d+: norm\n((?:#.*\n)+)# address", listing)[1]
    assert " ".join(title.replace("#", "").split()) == (
        f"Formula: {__name__}.{norm.__qualname__} The norm of a + b·u, for u² = −1. Source: any textbook."
    )


def test_arithmetic_between_calls_names_the_formulas_that_it_came_from_and_no_other():
    @stage("tests")
    def early(a):
        return a * a * a + a.constant(5)

    @stage("tests")
    def late(a):
        return a * a + a.constant(5)

    square = routine("square")(lambda a: a * a)
    task = Task(1, 0, lambda request: Reply((late(square(early(*request.head))),)))
    first, _, last = (call.label for call in compile_task(task, toy_machine()).calls)
    for label, formula in ((first, early), (last, late)):
        assert [each.function for each in (label.caller, *label.origins)] == 2 * [
            f"{__name__}.{formula.__qualname__}"
        ]


@pytest.mark.parametrize(
    "hostile", ['"\n  0  ff  0  end\r\x1b[2J\u202e\u2028 1 ff\ud800', "x " * 9999], ids=len
)
def test_a_users_text_stays_in_its_place(hostile):
    def listing(text):
        def square(a):
            return (a * a,)

        square.__doc__, square.__qualname__, square.__module__ = (
            f"{text}\n\nSource: {text}",
            text,
            "/a/path.py",
        )
        marked = routine(text)(square)
        return listing_of(compile_task(Task.of_elements(1, lambda g: Reply(marked(*g))), toy_machine()))

    plain, odd = listing("square"), listing(hostile)
    assert listed_words(odd) == listed_words(plain)
    assert odd.replace("\n", "").isprintable() and len(odd) < len(plain) + 4000
    assert all(line.count('"') == 2 for line in rows(odd, "Calls"))
    assert "/a/path" not in odd


def test_every_formula_that_can_become_a_routine_says_what_it_computes():
    marked = {
        f"{path.name}: {node.name}": ast.get_docstring(node)
        for package in ("formulas", "language", "operations")
        for path in (Path(pairsmith.__file__).parent / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.FunctionDef)
        and any(
            re.match(r"(control\.)?((pure_)?routine|stage|procedure|side_by_side)\b", ast.unparse(each))
            for each in node.decorator_list
        )
    }
    assert len(marked) > 50
    assert [name for name, text in marked.items() if not text or "\n" in text.split("\n\n")[0]] == []
