"""The words of the ROMs, decoded, against the program that they came from."""

import pytest
from toy_machines import random_loops, toy_machine

from pairsmith.compiler import compile_task
from pairsmith.compiler.program import RegisterName, Stop
from pairsmith.gateware.processor.encoding import Encoding
from pairsmith.gateware.processor.word_format import RomImage, array, number, struct


def test_a_format_gives_the_layout_the_words_and_their_fields():
    pair = struct(size=number(2, len), nothing=number(0, lambda _: 0), items=array(number(3), 2))
    image = RomImage("pairs", pair, [(5, 6), (7,)])
    assert image.words == [0b110_101_10, 0b000_111_01]
    assert image.decode(image.words[0]) == {"size": 2, "items.0": 5, "items.1": 6}
    assert image.layout.from_bits(image.words[0]).items[1] == 6


def test_a_value_too_wide_for_its_field_is_refused():
    with pytest.raises(AssertionError, match="spill"):
        struct(low=number(2), high=number(3)).pack(4)


def test_the_words_decode_to_the_program():
    program = compile_task(random_loops(6), toy_machine(adders=1))
    encoding = Encoding(program)
    (code,) = encoding.code_roms

    def register(fields, name):
        offset, window = fields[f"{name}.offset"], fields[f"{name}.window"]
        if fields[f"{name}.is_windowed"]:
            return RegisterName(window, offset)
        return RegisterName(None, window << code.fields[f"{name}.offset"].width | offset)

    for word, following, bits in zip(program.words, program.words[1:], code.words, strict=False):
        fields = code.decode(bits)
        for lane, issue in enumerate(word.issues):
            reads = tuple(register(fields, f"lane_{lane}.reads.{port}") for port in range(2))
            assert (fields[f"lane_{lane}.opcode"], reads, register(fields, f"lane_{lane}.write")) == issue
        assert (fields["next_sequencing.wait"], fields["next_sequencing.last"]) == following[1:]
    for call, bits in zip(program.calls, encoding.call_rom.words, strict=True):
        fields = encoding.call_rom.decode(bits)
        assert (fields["gap"], fields["replies"]) == (call.onward.gap, call.onward.stop is Stop.REPLY)
        assert fields["branch.condition"] == (call.branch.condition if call.branch else 0)
