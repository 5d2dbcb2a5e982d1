"""Both printers against Amaranth's simulator, cycle by cycle, on random and on chosen gateware."""

import itertools
import operator
import random

import pytest
from amaranth import Array, Cat, Const, Module, Mux, Signal, signed, unsigned
from amaranth.hdl import ClockDomain, DomainRenamer, DriverConflict, EnableInserter, Print
from amaranth.lib import data, memory, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out
from printed_gateware import Probe, agree, in_amaranth, in_ghdl, run, write

from pairsmith.export import verilog, vhdl
from pairsmith.gateware.shared import shared

BINARY = ["add", "sub", "mul", "and_", "or_", "xor", "eq", "ne", "lt", "le", "gt", "ge"]


def random_shape(dice):
    return dice.choice([signed, unsigned])(dice.choice([1, 1, 2, 3, 5, 8, 13, 70]))


def random_value(dice, pool, depth=2):
    if depth == 0:
        return dice.choice(pool) if dice.random() < 0.9 else Const(dice.getrandbits(70), random_shape(dice))
    a, b, c = (random_value(dice, pool, dice.randrange(depth)) for _ in range(3))
    small, low = c.as_unsigned()[:3], dice.randrange(len(a))
    makers = [
        *[lambda: getattr(operator, dice.choice(BINARY))(a, b)] * 8,
        lambda: dice.choice([~a, -a, abs(a), a.any(), a.all(), a.xor(), a.as_signed(), a.as_unsigned()]),
        lambda: dice.choice([a << small, a >> small, a << 3, a >> 2, a.rotate_left(2), a[0].replicate(5)]),
        lambda: dice.choice([a.as_unsigned() // small, a.as_unsigned() % small, a + b - c]),
        lambda: a[low : dice.randrange(low, len(a)) + 1],
        lambda: Cat(a, b[:0], b),
        lambda: Mux(c, a, b),
        lambda: Cat(a).bit_select(small, 3),
        lambda: Cat(a).word_select(small, 2),
        lambda: Array([a, b, c, a, Const(5), b, b, ~a])[Cat(small, Const(0, 3))[:3]] + 0,
        lambda: Cat(a, b)[:2].matches("1-", 0),
    ]
    value = dice.choice(makers)()
    if len(value) < 100 and dice.random() < 0.1:
        pool.append(value)
    return value


def random_statements(m, dice, pool, domain, targets, depth=2):
    for _ in range(dice.randint(1, 3)):
        kind, test = dice.randrange(4) if depth else 0, Cat(dice.choices(pool, k=3))[:3]
        if kind < 2:
            a, b = dice.sample(targets, 2)
            choices = [
                a,
                a,
                a[dice.randrange(len(a)) :],
                Cat(a, b),
                a.word_select(test, 2),
                Array([a, b])[test[0]],
            ]
            m.d[domain] += dice.choice(choices).eq(random_value(dice, pool))
        elif kind == 2:
            for branch, *condition in [(m.If, test[0]), (m.Elif, test[1:]), (m.Else,)][: dice.randint(1, 3)]:
                with branch(*condition):
                    random_statements(m, dice, pool, domain, targets, depth - 1)
        else:
            with m.Switch(test):
                for _ in range(dice.randint(1, 6)):
                    with m.Case(*dice.sample([*range(8), *range(8), "1-0"], dice.randint(1, 2))):
                        random_statements(m, dice, pool, domain, targets, 0)
                with m.Default():
                    if dice.random() < 0.5:
                        random_statements(m, dice, pool, domain, targets, 0)


@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(n, marks=pytest.mark.slow) for n in range(3, 40))]
)
def test_random_gateware(seed, tmp_path):
    def describe(m, stimulus):
        dice, names = random.Random(seed), ["signal", "Reg", "reg", "a__b", "_", "9", "mux", "out", "clk"]
        pool = [
            stimulus[:70],
            stimulus[70],
            stimulus[71:74].as_signed(),
            stimulus[74:],
            stimulus[3].as_signed(),
        ]
        results = []
        for index in range(8):
            m.submodules[f"part{index}"] = part = Module()
            targets = [
                Signal(random_shape(dice), name=dice.choice(names), reset_less=i == 0) for i in range(3)
            ]
            targets.append(Signal(6, init=dice.randrange(64)))
            random_statements(part, dice, pool, dice.choice(["comb", "sync"]), targets)
            pool += targets
            results += [*targets, *(random_value(dice, pool) for _ in range(6))]
        return results

    agree(describe, tmp_path)


def test_vhdl_arithmetic_is_the_same_for_simulation_and_synthesis(tmp_path):
    def describe(m, stimulus):
        words = [stimulus[:bits] for bits in (2, 15, 16, 30, 80)] + [Const(1 << 29, 30)]
        words += [word.as_signed() for word in words]
        pairs = itertools.combinations_with_replacement(words, 2)
        return [result for a, b in pairs for result in (a * b, (a * b)[:17], a + b, a - b)]

    dice = random.Random(1)
    stimuli = [0, 2**80 - 1, 1 << 14 | 1 << 79, 1 << 29, *(dice.getrandbits(80) for _ in range(8))]
    steps = [(0, stimulus) for stimulus in stimuli]
    expected = in_amaranth(Probe(describe), steps)
    assert in_ghdl(Probe(describe), steps, tmp_path) == expected
    assert in_ghdl(Probe(describe), steps, tmp_path, as_synthesised=True) == expected


def test_memories(tmp_path):
    def describe(m, stimulus):
        contents = [random.Random(index).randrange(-2048, 2048) for index in range(70)]
        m.submodules.rom = rom = memory.Memory(shape=signed(12), depth=256, init=contents)
        m.submodules.ram = ram = memory.Memory(shape=12, depth=4, init=[7], attrs={"ram_style": "block"})
        m.submodules.bits = bits = memory.Memory(shape=1, depth=2, init=[])
        m.submodules.odd = odd = memory.Memory(shape=5, depth=3, init=[9, 8, 7])
        m.submodules.one = one = memory.Memory(shape=5, depth=1, init=[9])
        writers = [ram.write_port(granularity=4), bits.write_port(), one.write_port()]
        readers = [rom.read_port(), ram.read_port(), ram.read_port(domain="comb"), one.read_port()]
        readers += [ram.read_port(transparent_for=writers[:1]), bits.read_port(transparent_for=writers[1:2])]
        for index, port in enumerate(writers):
            m.d.comb += Cat(port.addr, port.en, port.data).eq(stimulus[5 * index :])
        for index, port in enumerate(readers):
            m.d.comb += port.addr.eq(stimulus[30 + 4 * index :])
            if port.domain == "sync":
                m.d.comb += port.en.eq(stimulus[70 + index])
        beyond = odd.read_port(domain="comb")
        m.d.comb += beyond.addr.eq(stimulus)
        return [port.data for port in readers] + [Mux(beyond.addr == 3, 0, beyond.data)]

    # Amaranth's simulator resets a read port's register, which block RAM does not.
    agree(describe, tmp_path, cycles=200, resets=False)


def test_verilator_sets_the_contents_of_a_large_memorys_copies_in_one_place(tmp_path):
    def bank(m, stimulus):
        m.submodules.rows = rows = memory.Memory(shape=32, depth=2048, init=[0x1234ABCD])
        writer, reader = rows.write_port(), rows.read_port()
        m.d.comb += Cat(writer.en, writer.addr, writer.data, reader.addr).eq(stimulus)
        return reader.data

    def describe(m, stimulus):
        banks = [Probe(bank) for _ in range(3)]
        for index, each in enumerate(banks):
            m.submodules[f"bank_{index}"] = each
            m.d.comb += each.stimulus.eq(stimulus.rotate_left(index))
        return [each.response for each in banks]

    run(["verilator", "--cc", "-Wall", *write(verilog.emit(Probe(describe), "dut"), tmp_path)], tmp_path)
    assert sum(path.read_text().count("0x1234abcd") for path in tmp_path.glob("obj_dir/*.cpp")) == 1


def test_a_second_domain(tmp_path):
    def describe(m, stimulus):
        m.domains.slow = slow = ClockDomain(local=True)
        m.d.sync += slow.clk.eq(~slow.clk & stimulus[0])
        # What the slow clock samples must not change on the edge that raises it.
        held, seen, total = Signal(12, reset_less=True), Signal(), Signal(8, init=3)
        with m.If(slow.clk):
            m.d.sync += held.eq(stimulus[1:])
        m.d.comb += slow.rst.eq(held[:3] == 5)
        m.d.slow += total.eq(total + held)
        m.submodules.flag = FFSynchronizer(held[3], seen, o_domain="slow")
        tree = shared("tree", lambda: Tree(1))
        m.submodules.tree = DomainRenamer("slow")(tree)
        m.submodules.ram = ram = memory.Memory(shape=8, depth=2, init=[])
        writer, reader = ram.write_port(domain="slow"), ram.read_port(domain="comb")
        m.d.comb += [Cat(writer.addr, writer.en, writer.data).eq(held), reader.addr.eq(stimulus[20])]
        m.d.comb += tree.input.eq(total)
        return [total, seen, reader.data, *tree.out]

    agree(describe, tmp_path, cycles=200, resets=False)


class Tree(wiring.Component):
    built = 0

    def __init__(self, depth):
        Tree.built += 1
        self.depth = depth
        super().__init__({"input": In(8), "nothing": In(0), "out": Out(8).array(2), "spare": Out(3)})

    def elaborate(self, platform):
        m = Module()
        if self.depth == 0:
            m.d.comb += [self.out[0].eq(self.input * 3), self.out[1].eq(~self.input)]
            return m
        for side in range(2):
            m.submodules[f"side_{side}"] = node = shared(
                f"tree_{self.depth - 1}", lambda: Tree(self.depth - 1)
            )
            m.d.comb += node.input.eq(self.input + side)
            m.d.sync += self.out[side].eq(node.out[0] - node.out[1].rotate_left(side))
        return m


def test_hierarchy(tmp_path):
    def describe(m, stimulus):
        m.submodules.tree = tree = Tree(3)
        m.d.comb += tree.input.eq(stimulus)
        # One signal with drivers in two domains and two modules.
        mixed = Signal(
            data.StructLayout({"now": 3, "later": 3, "never": 2, "elsewhere": 3}), init={"never": 2}
        )
        inner, count = Module(), Signal(4)
        m.submodules.inner = EnableInserter(stimulus[9])(inner)
        m.d.comb += mixed.now.eq(stimulus[20:])
        m.d.sync += mixed.later.eq(stimulus[30:])
        inner.d.sync += mixed.elsewhere.eq(count)
        with m.FSM():
            for state in range(5):
                with m.State(state), m.If(stimulus[state]):
                    m.d.sync += count.eq(count + state)
                    m.next = (state + 1) % 5
        # A bundle with a field that depends on another.
        bundle = Signal(8)
        m.d.comb += [bundle[:4].eq(stimulus[40:] + count), bundle[4:].eq(bundle[:4] + stimulus[50:])]
        return [*tree.out, mixed, bundle]

    agree(describe, tmp_path)


@pytest.mark.parametrize(("printer", "suffix"), [(verilog, "v"), (vhdl, "vhd")])
def test_a_shared_component_is_built_and_printed_once(printer, suffix):
    Tree.built = 0
    files = printer.emit(Tree(20), "top")
    assert Tree.built == 21
    assert list(files)[-21:] == [*(f"top_tree_{depth}.{suffix}" for depth in range(20)), f"top.{suffix}"]
    assert files == printer.emit(Tree(20), "top")


def test_attributes_are_kept():
    def describe(m, stimulus):
        copy = Signal(4, attrs={"keep": "true"})
        m.submodules.rom = rom = memory.Memory(shape=4, depth=4, init=[1], attrs={"rom_style": "block"})
        port = rom.read_port()
        m.d.sync += [copy.eq(stimulus), port.addr.eq(copy)]
        return port.data

    text = verilog.emit(Probe(describe), "top")["top.v"]
    assert '(* keep = "true" *)\n  reg [3:0] copy' in text
    assert '(* rom_style = "block" *)\n  reg [3:0] rom [0:3]' in text
    text = vhdl.emit(Probe(describe), "top")["top.vhd"]
    assert 'attribute keep of copy : signal is "true"' in text
    assert 'attribute rom_style of rom : constant is "block"' in text


def test_what_cannot_be_printed_is_refused():
    def twice(m, stimulus):
        m.submodules.inner = inner = Module()
        value = Signal(4)
        m.d.comb += value.eq(stimulus)
        inner.d.comb += value[2].eq(1)
        return value

    def printing(m, stimulus):
        m.d.sync += Print(stimulus)
        return stimulus

    def asynchronous(m, stimulus):
        m.domains.other = ClockDomain(async_reset=True, local=True)
        return stimulus

    with pytest.raises(NotImplementedError, match="asynchronous reset"):
        verilog.emit(Probe(asynchronous), "top")
    with pytest.raises(DriverConflict, match="bit 2 of value"):
        verilog.emit(Probe(twice), "top")
    with pytest.raises(NotImplementedError, match="Print"):
        verilog.emit(Probe(printing), "top")
