import random
import subprocess

import pytest

from pairsmith.compiler.machine import within
from pairsmith.export.verilog import emit
from pairsmith.gateware.montgomery.words import to_integer

BENCH = """module bench;
  reg clk = 0;
  reg [{top}:0] script [0:{last}];
  integer cycle = 0;
  wire [{top}:0] row = script[cycle];
  wire done;
  wire [{bits}-1:0] result;
  unit unit (.clk(clk), .rst(row[0]), .start(row[1]), {ports}, .done(done), .result(result));
  initial $readmemh("script.txt", script);
  always #1 clk = !clk;
  always @(posedge clk) begin
    if (done !== 0 || result !== 0) $display("@ %0d %h", cycle, result);
    if (cycle == {last}) $finish;
    cycle <= cycle + 1;
  end
endmodule
"""
OPERANDS_AT = 24


def simulate(unit, rows, folder):
    """Each cycle with `done` or a result, and that result, in the emitted Verilog.

    A row is (rst, start, control, words).
    """
    bits, count = len(unit.result), len(unit.operands)
    ports = [f".operands_{i}(row[{OPERANDS_AT + i * bits} +: {bits}])" for i in range(count)]
    ports += [f".control(row[2 +: {unit.control_bits}])"] * bool(unit.control_bits)
    top = OPERANDS_AT + count * bits - 1
    files = {"bench.v": BENCH.format(top=top, last=len(rows) - 1, bits=bits, ports=", ".join(ports))}
    files |= emit(unit, "unit")
    packed = (
        rst | start << 1 | control << 2 | sum(word << OPERANDS_AT + i * bits for i, word in enumerate(words))
        for rst, start, control, words in rows
    )
    for name, text in {**files, "script.txt": "".join(f"{row:x}\n" for row in packed)}.items():
        (folder / name).write_text(text)
    subprocess.run(["iverilog", "-g2005", "-s", "bench", *files], cwd=folder, check=True)
    output = subprocess.run(["vvp", "-n", "a.out"], cwd=folder, check=True, capture_output=True, text=True)
    lines = (line.split() for line in output.stdout.splitlines() if line.startswith("@"))
    return [(int(cycle), int(word, 16)) for _, cycle, word in lines]


def exactly(digits):
    return tuple((digit, digit) for digit in digits)


@pytest.fixture
def exercise(tmp_path):
    """Run jobs of (operation, integers) on a plan's Verilog, and give each result as an integer.

    With several `digits`, operands and results are tuples of the integers that a word has side by side.
    Several `contexts` take the jobs in turn, a cycle each.

    Results must equal `compute`, or with a `modulus` be congruent to it; lie within `bound`; and come after
    exactly the latency. Most jobs run back to back. The inputs are noise between starts, and a reset cuts off
    some work before the first job.
    """

    def run(plan, jobs, digits=1, modulus=None, contexts=1):
        dice, unit = random.Random(1), plan.build()
        bits = len(unit.result)
        size = bits // digits
        jobs = [(op, [value if digits > 1 else (value,) for value in values]) for op, values in jobs]
        operations = plan.description.operations
        noise = [dice.getrandbits(bits) for _ in unit.operands]

        def idle(rst=0):
            return rst, 0, dice.choice(operations).control, dice.sample(noise, len(noise))

        rows = [idle(rst=1), (0, 1, operations[-1].control, noise)]
        rows += [*(idle() for _ in range(min(operations[-1].latency, 16) // 2)), idle(rst=1)]
        # This reset comes too late to stop anything but the result's own register.
        rows += [(0, 1, operations[-1].control, noise)]
        rows += [*(idle() for _ in range(operations[-1].latency - 3)), idle(rst=1)]
        first, expected = len(rows), []
        free = list(range(first, first + contexts))
        for index, (operation, values) in enumerate(jobs):
            words = [sum(digit % 2**size << size * i for i, digit in enumerate(value)) for value in values]
            while len(rows) < (start := free[index % contexts]) or (len(rows) - start) % contexts:
                rows.append(idle())
            ticks = -(-operation.interval // contexts) + dice.choice((0, 0, 0, 1, 2))
            free[index % contexts] = len(rows) + ticks * contexts
            expected.append((len(rows) + operation.latency, operation.compute(*words)))
            rows.append((0, 1, operation.control, words + noise[len(words) :]))
        rows += [idle() for _ in range(max(operation.latency for operation in operations) + 2)]

        def parts(word):
            return tuple(to_integer((word >> size * i) % 2**size, size) for i in range(digits))

        def values(timed_words):
            return [
                (cycle, [x % modulus if modulus else x for x in parts(word)]) for cycle, word in timed_words
            ]

        given = [done for done in simulate(unit, rows, tmp_path) if done[0] > first]
        assert values(given) == values(expected)
        results = [parts(word) for _, word in given]
        for (operation, operands), result in zip(jobs, results, strict=True):
            assert within(exactly(result), operation.bound(*map(exactly, operands)))
        return results if digits > 1 else [result for (result,) in results]

    return run
