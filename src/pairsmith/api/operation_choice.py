"""From `--ops`, `--program` and the keys' files to a core's operations, and its folder's copies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from pairsmith.curves import Curve, PrimeCurve
from pairsmith.curves.verifier_keys import VerifierKeys
from pairsmith.errors import InputError
from pairsmith.export.saved_inputs import key_name, program_name
from pairsmith.text import STANDARD_INPUT, read_text

if TYPE_CHECKING:
    from pairsmith.language import Operation

MAX_PROGRAM_BYTES = 1 << 20


@dataclass(frozen=True)
class Choice:
    """Without any of those options, it is empty."""

    operations: Mapping[int, "Operation"] = field(default_factory=dict)
    """By code."""
    built_in: Sequence[str] = ()
    keys: VerifierKeys = field(default_factory=VerifierKeys)
    """Those that an operation uses."""
    key_texts: Mapping[str, str] = field(default_factory=dict)
    programs: Sequence[str] = ()
    """The text of each."""

    def copies(self, top: str) -> dict[str, str]:
        return {name: text for _, name, text in self._inputs(top)}

    def arguments(self, top: str) -> list[str]:
        """The options that make the same choice from the copies."""
        words = ["--ops", ",".join(self.built_in)] if self.built_in else []
        return words + [word for option, name, _ in self._inputs(top) for word in (option, name)]

    def _inputs(self, top: str) -> list[tuple[str, str, str]]:
        programs = [("--program", program_name(top, n), text) for n, text in enumerate(self.programs, 1)]
        keys = [
            (f"--{key.replace('_', '-')}", key_name(top, key), text) for key, text in self.key_texts.items()
        ]
        return programs + keys


def choose_operations(
    curve: Curve,
    ops: str | Sequence[str],
    programs: str | Path | Sequence[str | Path],
    kzg_setup: str | Path | None,
    groth16_key: str | Path | None,
) -> Choice:
    """This runs the programs, once everything else is known to be good."""
    names = _names(ops)
    paths = [Path(programs)] if isinstance(programs, str | Path) else list(map(Path, programs))
    setup, key = (None if each is None else Path(each) for each in (kzg_setup, groth16_key))
    given = {"--ops": names, "--program": paths, "--kzg-setup": setup, "--groth16-key": key}
    if not any(given.values()):
        return Choice()
    if not isinstance(curve, PrimeCurve):
        option = next(option for option, value in given.items() if value)
        raise InputError(f"{option} does not apply to {curve.name}: only BN and BLS12 cores have operations")
    if [*paths, setup, key].count(STANDARD_INPUT) > 1:
        raise InputError("only one file can be standard input")

    from pairsmith.language.programs import load_program
    from pairsmith.operations import catalog
    from pairsmith.protocols.keys import load_verifier_keys

    keys, key_texts = load_verifier_keys(curve, setup, key)
    texts = [read_text(path, MAX_PROGRAM_BYTES) for path in paths]
    labels = ("standard input" if path == STANDARD_INPUT else str(path) for path in paths)
    own = [each for text, label in zip(texts, labels, strict=True) for each in load_program(text, label)]
    operations = catalog.choose(curve, names, keys, own)
    built_in = [name for name, each in catalog.BUILT_IN.items() if each.code in operations]
    for name, (_, _, keyed) in catalog.BUILT_IN.items():
        if keyed and given[keyed.option] and name not in built_in:
            raise InputError(f"{keyed.option} is for {name}, which --ops does not name")
    if "kzg-verify" not in built_in:
        keys = keys._replace(kzg_setup=None)  # a default one
    return Choice(operations, built_in, keys, key_texts, texts)


def _names(ops: str | Sequence[str]) -> list[str]:
    lists = [ops] if isinstance(ops, str) else ops
    names = [name for each in lists for name in each.replace(",", " ").split()]
    if lists and not names:
        raise InputError("--ops needs names with commas between, or all; `pairsmith list` shows them")
    return names
