"""`built_in_abc.py YOSYS -c COMMANDS` does what `yosys-abc -c COMMANDS` does, as far as SymbiYosys needs.

The YoWASP build of Yosys has no `yosys-abc`. It has ABC within it, which only its `abc` pass can reach, and
which prints nothing. So the commands run as the script that maps one gate, and ABC's verdict comes in a file.
"""

import subprocess
import sys
from pathlib import Path


def main(yosys: str, _option: str, commands: str) -> int:
    Path("gate.v").write_text("module gate (input a, b, output y); assign y = a & b; endmodule\n")
    checking, _, writing = commands.rpartition(";")
    steps = ["write_blif gate.blif", checking, "write_status verdict.txt", writing, "read_blif gate.blif"]
    Path("commands.abc").write_text("\n".join(steps) + "\n")
    subprocess.run([yosys, "-q", "-p", "read_verilog gate.v; techmap; abc -script commands.abc"], check=True)
    match Path("verdict.txt").read_text().split():
        case ["snl_UNSAT", *_]:
            print("Property proved.")
        case ["snl_SAT", _, _, output, frame, *_]:
            print(f'Output {output} of miter "model" was asserted in frame {frame}.')
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
