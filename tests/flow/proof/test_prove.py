"""`pairsmith prove` on toy cores, as they are built and with a fault planted in their Verilog."""

import functools
import json
import re
import shutil
from pathlib import Path

import pytest

import pairsmith
from pairsmith.flow.progress import silent
from pairsmith.flow.proof import checker, trace_layers

slow = pytest.mark.slow
RELEASED = Path(__file__).parents[2] / "released"

CORES = {
    "serial": ("eta2-7a", {"arch": "serial"}),
    "karatsuba": ("eta3-5p", {"arch": "karatsuba"}),
    "karatsuba, binary, unchecked": ("eta2-11a", {"arch": "karatsuba", "checks": "none", "pairing": "tate"}),
    "karatsuba as published": ("eta3-7m", {"arch": "karatsuba", "as_published": True}),
    "hmm": ("bn-small", {"arch": "hmm"}),
    "mipmm": ("bn-small", {"arch": "mipmm", "pairing": "r-ate"}),
    "mipmm-serial": ("bn-small", {"arch": "mipmm-serial"}),
    "small": ("bn-toy", {"arch": "small", "wipe": False}),
    "medium": ("bls12-toy", {"arch": "medium"}),
    "large": ("bn-toy", {"arch": "large", "settings": {"contexts": 8}}),
    "operations": ("bls12-toy", {"arch": "small", "ops": "all"}),
    "large, operations": ("bn-toy", {"arch": "large", "settings": {"contexts": 3}, "ops": "g1-sum"}),
    "axi-lite": ("eta3-5p", {"arch": "serial", "bus": "axi-lite"}),
    "axi-lite, operations": ("bls12-toy", {"arch": "small", "bus": "axi-lite", "ops": "g1-sum"}),
    "axi-lite, two clocks": ("eta2-7a", {"arch": "serial", "bus": "axi-lite", "bus_mhz": 50}),
    "dma": ("eta3-5p", {"arch": "serial", "bus": "dma", "dma_bits": 32}),
    "dma, engines": ("eta2-7a", {"arch": "serial", "bus": "dma", "cores": 2}),
    "dma, operations, engines": ("bls12-toy", {"arch": "small", "bus": "dma", "ops": "g1-sum", "cores": 2}),
    "dma, two clocks": ("eta2-7a", {"arch": "serial", "bus": "dma", "dma_bits": 512, "bus_mhz": 50}),
    "engines": ("eta2-7a", {"arch": "serial", "cores": 5}),
    "the most engines": ("eta2-7a", {"arch": "serial", "cores": 64}),
}


@pytest.fixture(scope="module")
def built(curve_file, tmp_path_factory):
    @functools.cache
    def build(core):
        curve, options = CORES[core]
        folder = tmp_path_factory.mktemp("proved")
        pairsmith.build(curve_file(curve), folder, name="toy", **options)
        return folder

    return build


@pytest.fixture
def faulty(built, tmp_path, command):
    """The message of `prove` on a copy of a core, in which `plant` has changed the text of one module."""

    def prove(core, module, plant):
        file = shutil.copytree(built(core), tmp_path / "core") / f"{module}.v"
        text = file.read_text()
        file.write_text(plant(text))
        assert file.read_text() != text
        outcome = command("prove", file.parent)
        assert (outcome.status, outcome.out) == (1, ""), outcome
        return outcome.err.splitlines()[-1]

    return prove


def output(port, value, logic=""):
    """Makes an output `value`, which may use `logic`, and `was` for what the output was."""

    def plant(text):
        head, body = text.split("\n);\n", 1)
        kind, width = re.search(rf"output (reg|wire) (\[\d+:0\] )?{port}\b", head).groups("")
        head = head.replace(f"output {kind} {width}{port}", f"output wire {width}{port}")
        body = re.sub(rf"(?<!\.)\b{port}\b", "was", body)
        body = body.replace("endmodule", f"{logic}\nassign {port} = {value};\nendmodule")
        return f"{head}\n);\n{kind} {width}was;\n{body}"

    return plant


def edit(pattern, replacement):
    return lambda text: re.sub(pattern, replacement, text)


def flag(name, value):
    return f"reg {name} = 0; always @(posedge clk) {name} <= !rst && ({value});"


def test_data_is_traced_through_each_layer_and_the_rules_find_their_signals(built):
    """All of `prove` but the model checker, which is slow. A signal that is renamed fails here."""
    roles = []
    for folder in map(built, ["axi-lite", "dma, engines"]):
        for _, contract, separation, _ in trace_layers(folder, pairsmith.read_manifest(folder), silent):
            assert contract.watched
            assert separation.data
            roles.append(contract.role)
    assert list(dict.fromkeys(roles)) == ["AXI4-Lite slave", "engine", "DMA wrapper", "bank of engines"]


@slow
@pytest.mark.parametrize("core", CORES)
def test_each_kind_of_core_is_proved(built, core):
    options = CORES[core][1]
    layers = pairsmith.prove(built(core)).layers
    wrappers = {"axi-lite": ["AXI4-Lite slave"], "dma": ["DMA wrapper"]}.get(options.get("bus"), [])
    wrappers += ["clock crossing"] * ("bus_mhz" in options) + ["bank of engines"] * ("cores" in options)
    assert list(dict.fromkeys(layer.role for layer in layers)) == [*wrappers, "engine"]
    for layer in layers:
        assert layer.guarded_bits >= 3
        assert (bool(layer.rules), bool(layer.covers)) == (layer.role != "clock crossing",) * 2
    assert {"stalled_beat_holds", "no_reply_without_run"} <= set(layers[-1].rules)


@slow
@pytest.mark.parametrize("core", CORES)
def test_each_kind_of_core_fails_if_its_handshake_reads_data(faulty, core):
    axi_lite = CORES[core][1].get("bus") == "axi-lite"
    port, data = ("s_axi_arready", "s_axi_rdata[0]") if axi_lite else ("s_axis_tready", "m_axis_tdata")
    message = faulty(core, "toy", output(port, f"was & !{data}"))
    assert re.search(rf"a path leads from data to control: .*_tdata\[\d+\] -> .*{port}$", message)


@slow
@pytest.mark.parametrize("core", CORES)
def test_each_kind_of_core_fails_if_it_withdraws_a_stalled_beat(faulty, core):
    axi_lite = CORES[core][1].get("bus") == "axi-lite"
    valid, ready = ("s_axi_rvalid", "s_axi_rready") if axi_lite else ("m_axis_tvalid", "m_axis_tready")
    message = faulty(core, "toy", output(valid, "was & !tired", flag("tired", f"was & !{ready} & !tired")))
    rule, trace = re.search(r"breaks the rule (\w+) on cycle \d+ of the trace (.*)", message).groups()
    assert rule == ("stalled_read_response_holds" if axi_lite else "stalled_beat_holds")
    assert re.search(rf"\$var .* {valid} ", Path(trace).read_text())


@slow
@pytest.mark.parametrize(
    ("core", "module", "plant", "end"),
    [
        ("small", "toy", output("m_axis_tlast", "was | m_axis_tuser[2]"), "m_axis_tlast"),
        ("axi-lite", "toy", output("irq", "was & !s_axi_rdata[9]"), "irq"),
        ("axi-lite", "toy", output("irq", "was & !code"), "irq"),
        (
            "serial",
            "toy_register_bank_0",
            edit(r"<= rows\[", "<= rows[write_word[0] ^ "),
            "address of the memory",
        ),
        (
            "serial",
            "toy_register_bank_0",
            edit(r"\) rows\[", ") rows[write_word[0] ^ "),
            "address of the memory",
        ),
        ("serial", "toy_register_bank_0", edit(r"\) rows\[", " && write_word) rows["), " of the memory"),
        (
            "serial",
            "toy_register_bank_0",
            edit(r"(if \(.*\) )?(\w+ <= rows\[)", r"if (write_word) \2"),
            "enable of the",
        ),
        ("engines", "toy_engine", output("m_axis_tvalid", "was & !s_axis_tdata[1]"), "m_axis_tvalid"),
        ("dma", "toy_dma_writer", output("input_ready", "was & !input_payload_data[31]"), ""),
        ("dma", "toy_dma_unpacker", output("output_valid", "was & !input_payload_data[31]"), ""),
    ],
)
def test_a_planted_path_is_shown(faulty, core, module, plant, end):
    path = faulty(core, module, plant).partition("a path leads from data to control: ")[2].split(" -> ")
    assert re.search(r"_tdata|_wdata|_tuser|payload", path[0])
    assert end in path[-1]


ENDS = "m_axis_tvalid & m_axis_tready & m_axis_tlast"
ONE_MORE = output("m_axis_tvalid", "was | again", flag("again", f"again ? !m_axis_tready : {ENDS}"))
WRITES = "s_axi_wvalid & s_axi_wready"
ODD_ELEMENT = flag("odd", "in_elements ? input_payload_data[31] : odd")
RARELY = "reg [4:0] count = 0; always @(posedge clk) count <= s_axis_tlast && !rst ? count + 1 : 0;"


@slow
@pytest.mark.parametrize(
    ("core", "module", "plant", "rules"),
    [
        ("serial", "toy", output("m_axis_tdata", "was & {8{m_axis_tready}}"), "stalled_beat_holds"),
        ("dma", "toy", output("m_axis_tkeep", "was & {4{m_axis_tready}}"), "stalled_beat_holds"),
        # Random simulation would never meet this one.
        ("serial", "toy", output("m_axis_tuser", "was ^ &count", RARELY), "stalled_beat_holds"),
        ("serial", "toy", output("m_axis_tvalid", "was | s_axis_tvalid"), "silent_from|no_reply|stalled"),
        *(
            (core, module, ONE_MORE, "no_reply_without_")
            for core, module in [("operations", "toy"), ("large", "toy"), ("axi-lite", "toy_core")]
        ),
        ("karatsuba", "toy", output("m_axis_tlast", "1"), "no_reply_without_run"),
        ("engines", "toy", output("m_axis_tlast", "1"), "no_reply_without_entry"),
        ("dma", "toy", output("m_axis_tlast", "1"), "no_reply_without_word"),
        ("engines", "toy_buffer", edit(r"read_at \+ 9'd1", "read_at + 9'd2"), "queue_invents_no_entry"),
        (
            "axi-lite",
            "toy",
            output("s_axi_bvalid", "was | late", flag("late", "was & s_axi_bready")),
            "_write",
        ),
        ("axi-lite", "toy", output("s_axi_rvalid", "was | s_axi_arvalid"), "no_response_without_read"),
        ("axi-lite", "toy", output("s_axi_bvalid", "was & !s_axi_bresp[1]"), "each_write_gets_a_response"),
        ("axi-lite", "toy", edit(r"valid, ready\};", "valid, ready & operand[0]};"), "status_shows_no_data"),
        ("axi-lite", "toy", edit(r"valid, ready\};", "valid & !code, ready};"), "status_shows_no_data"),
        (
            "dma",
            "toy_dma_parser",
            output("tickets_payload_verdict", "odd", ODD_ELEMENT),
            "data_steers_nothing",
        ),
        ("axi-lite", "toy", edit(r"valid = core_m_axis_tvalid & ", "valid = "), "no_result_without_reply"),
        ("axi-lite", "toy", edit(r"(valid = .*) & ~popping", r"\1"), "no_result_without_reply"),
        ("axi-lite", "toy", edit(r"(reads_result = .*) & valid", r"\1"), "no_result_without_reply"),
        ("axi-lite", "toy", edit(r"\.s_axis_tvalid\(", ".s_axis_tvalid(popping | "), "no_beat_without_push"),
        (
            "axi-lite",
            "toy",
            edit(r"\.m_axis_tready\(", ".m_axis_tready(pushing & !s_axi_arvalid | "),
            "reply_waits_for_pop",
        ),
        ("dma", "toy_dma_parser", edit(r"count - 32'd1", "count - 32'd2"), "parser_counts_elements"),
        ("axi-lite", "toy", output("s_axi_arready", "!rst"), "each_read_gets_a_response"),
        ("axi-lite", "toy", output("s_axi_bresp", "was ^ s_axi_bready"), "stalled_write_response_holds"),
        (
            "axi-lite",
            "toy",
            output("irq", "was | odd", flag("odd", f"{WRITES} & s_axi_wdata[0]")),
            "data_steers",
        ),
        ("axi-lite", "toy", output("irq", "was | s_axi_wdata[0] & !s_axi_awvalid"), "data_steers_nothing"),
        (
            "dma",
            "toy_dma_parser",
            output("input_ready", "was & !(in_elements & input_payload_data[31])"),
            "data_steers_nothing|parser_counts_elements",
        ),
    ],
)
def test_a_planted_breach_of_a_rule_is_traced(faulty, core, module, plant, rules):
    assert re.search(rf"breaks the rule \w*({rules})", faulty(core, module, plant))


@slow
@pytest.mark.parametrize(("core", "cover"), [("serial", "stalled_reply_ends"), ("dma", "stalled_reply_ends")])
def test_a_core_that_never_replies_proves_nothing(faulty, core, cover):
    assert f"the cover {cover}" in faulty(core, "toy", output("m_axis_tvalid", "0"))


@slow
@pytest.mark.parametrize(
    "plant", [edit("endmodule", "assign s_axis_tready = s_axis_tdata[0];\nendmodule"), edit("endmodule", "")]
)
def test_verilog_without_one_meaning_is_at_fault(faulty, plant):
    assert "yosys" in faulty("serial", "toy", plant)


@slow
def test_an_inout_port_is_no_way_out(faulty):
    def plant(text):
        text = text.replace("input wire rst,", "input wire rst, inout wire busy,")
        return text.replace("endmodule", "assign busy = s_axis_tdata[0];\nendmodule")

    assert "the inout port busy" in faulty("serial", "toy", plant)


@slow
def test_what_stays_undecided_is_not_proved(built, monkeypatch):
    monkeypatch.setattr(checker.Checker, "prove", lambda self: False)
    with pytest.raises(pairsmith.Fault, match="neither proved nor refuted"):
        pairsmith.prove(built("serial"))


@slow
def test_the_command_prints_each_rule_and_cover(built, command):
    printed, as_json = (command("prove", built("axi-lite"), *flags) for flags in ([], ["--json"]))
    proof = json.loads(as_json.out)
    assert (printed.status, proof["passed"]) == (0, True)
    names = [name for layer in proof["layers"] for name in (*layer["rules"], *layer["covers"])]
    assert len(names) > 10
    assert all(name in printed.out for name in names)


@slow
@pytest.mark.parametrize("name", ["stream", "axi-lite"])
def test_a_folder_of_the_first_release_is_proved_but_for_its_count_of_replies(name):
    engine = pairsmith.prove(RELEASED / "0.1.0" / name).layers[-1]
    assert engine.rules == ["stalled_beat_holds", "silent_from_reset_to_request"]


@slow
@pytest.mark.parametrize(
    ("name", "outermost"), [("dma-engines", "DMA wrapper"), ("operations", "AXI4-Lite slave")]
)
def test_a_folder_of_the_second_release_is_proved_whole(name, outermost):
    layers = pairsmith.prove(RELEASED / "0.2.0" / name).layers
    assert layers[0].role == outermost
    assert "no_reply_without_run" in layers[-1].rules


@slow
def test_the_packages_from_pypi_are_enough(built, faulty, monkeypatch):
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    monkeypatch.setattr(checker, "is_installed", lambda name: False)
    assert pairsmith.prove(built("serial")).layers[0].covers
    plant = output("m_axis_tuser", "was ^ &count", RARELY)
    assert "stalled_beat_holds" in faulty("serial", "toy", plant)


@pytest.mark.parametrize(
    ("name", "cause"), [("vhdl", "--hdl verilog"), ("hybrid-multiplier", "a multiplier")]
)
def test_only_a_verilog_core_can_be_proved(command, name, cause):
    assert cause in command("prove", RELEASED / "0.1.0" / name).refusal()


def test_a_missing_tool_is_named_with_its_extra(command, monkeypatch):
    monkeypatch.setattr("pairsmith.flow.tools._search_path", lambda: "")
    assert "pip install click" in command("prove", RELEASED / "0.1.0" / "stream").refusal()
