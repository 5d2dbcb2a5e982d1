"""The driver, datasheet and manifest of made-up operations with awkward names. No core is designed."""

import json
import subprocess
from pathlib import Path

import pytest

import pairsmith
from pairsmith.cores.core import BuiltOperation
from pairsmith.export import contents
from pairsmith.export.known_answers import KnownAnswer
from pairsmith.export.manifest import CoreManifest
from pairsmith.export.operation_entries import OperationEntry
from pairsmith.gateware.bus.registers import register_map
from pairsmith.packets import PAIRING_PACKETS, Packets, Part, Wire

HERE = Path(__file__).parent
RELEASED = HERE.parent / "released/0.1.0/axi-lite"
SUMMARY = "ends */ opens /* ??/\n#error | <b>[x](y)</b> {{ 7 * 7 }} \\"
RESERVED = ("default", "default_", "class", "errno", "stdin", "2nd", "_bool", "toy_g1", "size_t", "linux")


def parts(**wires):
    return tuple(Part(name, wire) for name, wire in wires.items())


def entry(code, packets, latency, latency_of=None):
    latency_of = latency_of or (lambda groups: latency + 10 * (groups - 1))
    return OperationEntry.of(BuiltOperation(code, SUMMARY, packets, latency, latency, latency_of, 1, None))


ONE = parts(x=Wire.FP)
OPERATIONS = {
    "pairing": entry(0, PAIRING_PACKETS, 1000, lambda pairs: 700 + 200 * pairs + 100 * -(-pairs // 4)),
    "mix": entry(
        128, Packets(parts(key=Wire.G2), parts(p=Wire.G1, k=Wire.SCALAR), parts(u=Wire.FP2)), 50_000
    ),
    "holds": entry(129, Packets(ONE, (), parts(holds=Wire.VERDICT)), 100),
    "types": entry(130, Packets(every := tuple(Part(w.name.lower(), w) for w in Wire), (), every), 100),
    "words": entry(131, Packets(words := tuple(Part(name, Wire.G1) for name in RESERVED), words, words), 100),
    # Those of the driver's own functions, types and constants.
    **{
        name: entry(code, Packets(ONE, ONE, ONE), 100)
        for code, name in enumerate(("init", "run", "request", "reply", "elements", "check", "int", "7"), 132)
    },
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("core")
    estimate = {"family": "xc7", "luts": 1, "ffs": 1, "dsps": 1, "bram_kbits": 1, "period_ps": 5000}
    keys = json.loads((RELEASED / "manifest.json").read_text())
    keys |= {"top": "toy", "latency": 1000, "wipe_cycles": 300, "mhz": 200.0, "estimate": estimate}
    manifest = CoreManifest(**keys, operations=OPERATIONS)
    answers = {name: [KnownAnswer((1,) * each.beats, 0, (1,))] for name, each in OPERATIONS.items()}
    files = contents.core_files(manifest, answers, register_map(manifest.data_bits, 1, has_operations=True))
    (folder / "manifest.json").write_text(manifest.to_json())
    for name, text in files.items():
        (folder / Path(name).name).write_text(text)
    return folder


def test_the_driver_sends_each_member_in_its_place_and_survives_a_faulty_device(folder):
    flags = ["-std=c99", "-O2", "-Wall", "-Wextra", "-Wconversion", "-pedantic", "-Werror", f"-I{folder}"]
    sources = [HERE / "operation_calls.c", folder / "toy_driver.c"]
    subprocess.run(["cc", *flags, *sources, "-o", folder / "calls"], check=True)
    subprocess.run([folder / "calls"], check=True)


def test_cpp_can_include_the_header_after_the_standard_ones(folder):
    includes = "".join(f"#include <{name}.h>\n" for name in ("errno", "stdio", "toy_driver"))
    flags = ["-x", "c++", "-std=gnu++17", "-fsyntax-only", "-Wall", "-Werror", f"-I{folder}", "-"]
    subprocess.run(["c++", *flags], input=includes, text=True, check=True)


def test_the_datasheet_keeps_a_summary_as_text_and_shows_growth(folder):
    lines = (folder / "datasheet.md").read_text().splitlines()
    summary = r"ends \*/ opens /\* ??/ #error \| \<b\>\[x\](y)\</b\> {{ 7 \* 7 }} \\"
    request = "`key` (G2); then one or more of: `p` (G1), `k` (scalar)"
    assert f"| `mix` | 128 | {summary} | {request} | `u` (Fp2) |" in lines
    assert "| `mix` | 7 | 2 | 50,000 | 50,000 | 250 µs |" in lines
    assert "| `mix` | 50,000 | 50,010 | 50,020 | 50,030 | 50,070 | 50,150 | 10 |" in lines
    assert (
        "| `pairing` | 1,000 | 1,200 | 1,400 | 1,600 | 2,500 | 4,300 | 200 to 300; 220 on average |" in lines
    )
    assert any(line.startswith("| Map to G2 | RFC 9380's Shallue-van de Woestijne") for line in lines)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda listed: listed.pop("pairing"), "`pairing` code 0"),
        (lambda listed: listed["mix"].update(code=129), "a code of its own"),
        (lambda listed: listed["mix"].update(beats=8), "not those of its parts"),
        (lambda listed: listed["mix"]["head"][0].update(type="G3"), r"head\[0\].type should be"),
        (lambda listed: listed["mix"]["head"][0].update(name="x; int y"), "should match pattern"),
        (lambda listed: listed.update({"a(); b": listed.pop("mix")}), "should match pattern"),
    ],
)
def test_a_damaged_entry_is_refused(folder, damage, cause, tmp_path):
    assert pairsmith.read_manifest(folder).operations == OPERATIONS
    keys = json.loads((folder / "manifest.json").read_text())
    damage(keys["operations"])
    (tmp_path / "manifest.json").write_text(json.dumps(keys))
    with pytest.raises(pairsmith.InputError, match=cause):
        pairsmith.read_manifest(tmp_path)
