"""The command line that builds a given design, for headers, manifests and tables."""

import shlex
from collections.abc import Mapping, Sequence

from pairsmith import curves
from pairsmith.cores.core import Options
from pairsmith.cores.target import Target
from pairsmith.curves.loading import file_text


def source_of(subject: curves.Curve | curves.Field, file_name: str) -> tuple[str, dict[str, str]]:
    """How a command names a curve or a field, and the file that it then needs, unless that is a preset."""
    if isinstance(subject, curves.Field):
        presets = (*curves.presets(), *curves.field_presets())
        is_preset = subject.name in presets and curves.load_field(subject.name).keys() == subject.keys()
    else:
        is_preset = (
            subject.name in curves.presets() and curves.load_curve(subject.name).keys() == subject.keys()
        )
    if is_preset:
        return subject.name, {}
    return file_name, {file_name: file_text(subject)}


def build_command(source: str, options: Options, operations: Sequence[str] = (), **others: object) -> str:
    """`operations` has the options that choose those."""
    words = [
        "build",
        source,
        "--arch",
        options.arch,
        "--pairing",
        options.pairing,
        "--checks",
        options.checks,
    ]
    flags = {"--exact": options.exact, "--as-published": options.as_published, "--no-wipe": not options.wipe}
    return _command(
        [*words, *(flag for flag, is_set in flags.items() if is_set), *operations],
        options,
        {"cores": options.cores or "max", **others},
    )


def multiplier_command(source: str, arch: str, target: Target, **others: str | None) -> str:
    return _command(["multiplier", source, "--arch", arch], target, others)


def _command(words: list[str], target: Target, others: Mapping[str, object]) -> str:
    defaults = {"hdl": "verilog", "bus": "stream", "cores": 1}
    for key, value in target.settings.items():
        words += ["--set", f"{key}={value}"]
    for option, given in {"device": target.device, "mhz": target.mhz, **others}.items():
        if given != defaults.get(option):
            text = str(given).removesuffix(".0") if isinstance(given, float) else str(given)
            words += [f"--{option.replace('_', '-')}", text]
    return shlex.join(["pairsmith", *words, "-o", "DIR"])
