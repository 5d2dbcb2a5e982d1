"""Every module that a user gets says what it does, when, and what each port means."""

import importlib
import json
import pkgutil
import re

import pytest
from amaranth.lib import wiring

from pairsmith import gateware
from pairsmith.gateware.description import description_of, documented

slow = pytest.mark.slow
QUICK = "--set effort=0"
SMALL = f"{QUICK} --arch small --set terms=1 --set lanes=1 --set dsps=6 --checks none"


def lacks(text):
    """What a module's heading leaves unsaid."""
    heading = "\n".join(re.findall(r"^// \| ?(.*)", text, re.MULTILINE))
    prose, _, ports = heading.partition("Ports, with their widths in bits:")
    listed = re.findall(r"^  (?:in |out) +\d+ (\w+)$", ports, re.MULTILINE)
    declared = re.findall(r"^  (?:input|output) .*?(\w+),?$", text, re.MULTILINE)
    # Those without a meaning come last.
    unexplained = re.search(r"(\n  (in |out) +\d+ \w+)*\Z", ports)[0].split()[2::3]
    return [
        *["a job"] * (not prose or prose.startswith("Latency: ")),
        *["a latency"] * ("Latency: " not in prose),
        *sorted({*declared} - {*listed}),
        *unexplained,
    ]


def test_the_check_finds_what_is_missing():
    text = """// | Ports, with their widths in bits:
// |   in   1 a
// |              Its meaning.
// |   out 12 b
module m (
  input wire a,
  output wire [11:0] b,
  input wire c
"""
    assert lacks(text) == ["a job", "a latency", "c", "b"]


@pytest.fixture
def components(monkeypatch):
    """Each of our components that is made during the test."""
    made, original = [], wiring.Component.__init__

    def noting(self, *arguments, **keywords):
        original(self, *arguments, **keywords)
        if is_ours(type(self)):
            made.append(self)

    monkeypatch.setattr(wiring.Component, "__init__", noting)
    return made


def is_ours(kind):
    """But for the stand-in for a shared component, which has another's members."""
    return kind.__module__.startswith("pairsmith.") and kind.__module__ != "pairsmith.gateware.shared"


@pytest.mark.parametrize(
    ("verb", "subject", "options"),
    [
        ("build", "eta2-7a", "--arch serial --bus axi-lite --cores 2 --bus-mhz 100"),
        ("build", "eta3-5m", f"{QUICK} --bus dma"),
        *(
            pytest.param(*case, marks=slow)
            for case in [
                ("build", "eta2-7a", f"{QUICK} --pairing tate"),
                ("build", "eta2-7a", f"{QUICK} --as-published"),
                ("build", "eta3-5m", f"{QUICK} --as-published"),
                ("build", "eta3-5m", "--arch serial"),
                ("build", "bn-toy", SMALL),
                ("build", "bn-toy", f"{QUICK} --arch medium --bus axi-lite"),
                ("build", "bn-toy", f"{QUICK} --arch large --set contexts=3 --set terms=3 --cores 5"),
                ("build", "bls12-toy", f"{QUICK} --ops g1-msm,g1-sum --bus dma --cores 2 --bus-mhz 100"),
                ("build", "bls12-toy", f"{QUICK} --ops g1-msm --bus axi-lite"),
                *(
                    ("build", "bn-small", f"{QUICK} --arch {arch}")
                    for arch in ("hmm", "mipmm", "mipmm-serial")
                ),
                *(("multiplier", "bn-small", f"--arch {arch}") for arch in ("montgomery", "hmm-serial")),
                *(("multiplier", "eta3-5m", f"--arch {arch}") for arch in ("karatsuba", "serial")),
                *(("multiplier", "f3-97-ext6", f"--arch {arch}") for arch in ("karatsuba", "serial")),
            ]
        ),
    ],
)
def test_every_module_and_member_is_described(
    verb, subject, options, command, curve_file, components, tmp_path
):
    source = subject if "ext" in subject else curve_file(subject)
    outcome = command(verb, source, *options.split(), "-o", tmp_path)
    assert outcome.status == 0, outcome.err
    files = json.loads((tmp_path / "manifest.json").read_text())["files"]
    missing = {name: lacks((tmp_path / name).read_text()) for name in files}
    for component in components:
        description = description_of(component)
        members = [name for name in component.signature.members if not description.meaning(name)]
        missing[type(component).__name__] = missing.get(type(component).__name__) or members
    assert components
    assert {name: unsaid for name, unsaid in missing.items() if unsaid} == {}


def test_every_component_has_a_job_and_members():
    """Even one that no design above uses. A base class may leave its members to those that extend it."""
    found = pkgutil.walk_packages(gateware.__path__, "pairsmith.gateware.")
    kinds = {
        kind
        for module in found
        for kind in vars(importlib.import_module(module.name)).values()
        if isinstance(kind, type) and issubclass(kind, wiring.Component) and is_ours(kind)
    }
    assert len(kinds) > 30
    assert [kind for kind in kinds if not documented(kind).job] == []
    leaves = kinds - {base for kind in kinds for base in kind.__bases__}
    assert [kind for kind in leaves if not documented(kind).ports] == []
