"""The library beside other code: C++, another core's library, and under a name like one of its own words."""

import re

import pytest
from modelled_cores import write_modelled_folder
from operation_cores import known_operations

from tests.export.library.compiling import STRICT_C, WARNINGS, headers, run, sources

TWO_CORES = """
int main()
{
    static const uint8_t tag[] = {'t'};
    uint8_t left[8], right[8];
    bool holds = true;
    const Chain_bytes none = {NULL, 0}, chain_tag = {tag, 1};
    const Chain_bls_bytes empty = {NULL, 0}, other_tag = {tag, 1};
    if (Chain_expand_message(none, chain_tag, left, 8)) return 1;
    if (Chain_bls_expand_message(empty, other_tag, right, 8)) return 1;
    if (!Chain_bls_verify(NULL, &Chain_ethereum_suite, none, none, none, &holds)) return 1;
    return holds || left[7] != right[7];
}
"""


def includes(*folders):
    return "".join(f'#include "{header}"\n' for folder in folders for header in headers(folder))


def test_two_cores_libraries_share_a_cpp_program(bus, tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    write_modelled_folder(first, "bls12-381", top="Chain", bus=bus)
    write_modelled_folder(second, "bn254", top="Chain_bls", bus=bus)
    (tmp_path / "main.cpp").write_text(includes(first, second) + TWO_CORES)
    run("c++", "-std=c++11", *WARNINGS, "-c", "main.cpp", cwd=tmp_path)
    run(*STRICT_C, "main.o", *sources(first), *sources(second), "-o", "both", cwd=tmp_path)
    assert run(tmp_path / "both") == ""


def test_a_cpp_compiler_takes_the_sources_too(bus, tmp_path):
    write_modelled_folder(tmp_path, "bls12-381", bus=bus)
    run("c++", "-Wall", "-Werror", "-fsyntax-only", "-x", "c++", *sources(tmp_path))


def test_each_header_stands_alone(library_of):
    assert run(*STRICT_C, "-fsyntax-only", *headers(library_of("bls12-381").folder)) == ""


@pytest.mark.parametrize("curve", ["bls12-381", "bn254", "bls12-toy"])
def test_no_cores_name_turns_a_prefixed_name_into_a_private_one(library_of, curve):
    """A core named `send` has the type `send_pair`, so no private function may have that name."""
    folder = library_of(curve).folder
    text = "".join(each.read_text() for each in (*headers(folder), *sources(folder)))
    code = re.sub(r'/\*.*?\*/|"[^"\n]*"|<\w+\.h>', "", text, flags=re.S)
    words = set(re.findall(r"\b[A-Za-z]\w*", code))
    endings = tuple(word[3:] for word in words if word.lower().startswith("toy_"))
    assert {word for word in words if not word.lower().startswith("toy_") and word.endswith(endings)} == set()


@pytest.mark.parametrize(
    "top",
    ["send", pytest.param("G1", marks=pytest.mark.slow), pytest.param("x" * 64, marks=pytest.mark.slow)],
)
def test_an_awkward_name_compiles(top, bus, tmp_path):
    curve, keys, _ = known_operations("bls12-toy")
    write_modelled_folder(tmp_path, curve, keys=keys, top=top, bus=bus)
    assert run(*STRICT_C, "-fsyntax-only", *sources(tmp_path)) == ""
