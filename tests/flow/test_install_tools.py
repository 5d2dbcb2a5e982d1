import shutil
import subprocess
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts/install-tools"


def test_homebrew_is_not_asked_for_ghdl(tmp_path):
    (tmp_path / "xargs").symlink_to(shutil.which("xargs"))
    (tmp_path / "echo").symlink_to(shutil.which("echo"))
    (tmp_path / "brew").write_text('#!/bin/sh\necho "$@" > asked\n: > iverilog\n/bin/chmod +x iverilog\n')
    (tmp_path / "brew").chmod(0o755)
    words = [SCRIPT, "iverilog", "ghdl"]
    done = subprocess.run(words, cwd=tmp_path, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert (tmp_path / "asked").read_text() == "install icarus-verilog\n"
    assert done.returncode == 1
    assert done.stderr.endswith("try again: take GHDL from https://github.com/ghdl/ghdl/releases\n")


def test_the_line_to_type_has_debians_names(tmp_path):
    for program in ("xargs", "echo"):
        (tmp_path / program).symlink_to(shutil.which(program))
    for program in ("apt-get", "id", "sudo"):
        (tmp_path / program).symlink_to(shutil.which("false"))
    words = [SCRIPT, "dtc", "riscv64-unknown-elf-gcc"]
    done = subprocess.run(words, cwd=tmp_path, env={"PATH": str(tmp_path)}, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.endswith("sudo apt-get install device-tree-compiler gcc-riscv64-unknown-elf\n")
