"""The folder of a sweep. It keeps to its curves, since the commands in its table name files there."""

import contextlib
import csv
import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from pairsmith import curves
from pairsmith.api.commands import source_of
from pairsmith.api.sweep_subjects import Subject, subject_from_keys
from pairsmith.documents import validate
from pairsmith.errors import InputError
from pairsmith.export.destination import Destination, writing_to
from pairsmith.export.headers import GENERATOR
from pairsmith.export.names import module_name
from pairsmith.export.record import Record, damaged, read_json

JOURNAL, RECORD, TABLE = "pairsmith-journal.jsonl", "pairsmith-sweep.json", "points.csv"
PLOTS = ("pareto", "fields")
"""The second is only for several subjects."""


class _SweepRecord(Record):
    subjects: list[dict[str, Any]]
    """The keys of each curve or field."""


class SweepFolder:
    """`sources` are how a command, from any folder, names each subject. `plots` are file names."""

    def __init__(self, path: Path, subjects: Sequence[Subject], image_format: str) -> None:
        self.path, self._subjects = path, subjects
        self.plots = [f"{name}.{image_format}" for name in PLOTS[: len(subjects)]]
        self._destination = Destination(path, RECORD, _read_record, prefix=".pairsmith_sweep")
        self.sources: list[str] = []
        self._saved: dict[str, str] = {}
        for subject in subjects:
            # A curve's field has the curve's name, and must not take its file.
            kind = "field" if isinstance(subject, curves.Field) else "explored"
            source, saved = source_of(subject, f"{module_name(None, kind, subject.name)}.toml")
            self.sources.append(str((path / source).absolute()) if saved else source)
            self._saved |= saved

    def check(self) -> None:
        """Refuse a stranger's files, and a sweep that would drop a curve from the table."""
        with writing_to(self.path):
            if (self.path / JOURNAL).is_symlink():
                raise InputError(f"{self.path / JOURNAL} is a link; move it or choose another folder")
            self._destination.check([RECORD, TABLE, *self.plots, *self._saved], self._unrecorded())
            for earlier in self._earlier_subjects():
                if not any(_agree(earlier, subject) for subject in self._subjects):
                    is_namesake = any(earlier.name == subject.name for subject in self._subjects)
                    other = " with other parameters" if is_namesake else ""
                    raise InputError(
                        f"{self.path} holds a sweep of {earlier.name}{other}; choose another folder"
                        + ("" if is_namesake else ", or name that curve too")
                    )

    @contextlib.contextmanager
    def locked(self) -> Iterator[None]:
        with self._destination.locked(wait_seconds=0):
            self.check()
            yield

    def write(self, results: Mapping[str, bytes]) -> None:
        contents = {name: text.encode() for name, text in self._saved.items()} | dict(results)
        # A sweep of a curve's field must not open the folder to other curves over that field.
        known = [each for each in self._earlier_subjects() if not isinstance(each, curves.Field)]
        subjects = [
            next((curve for curve in known if isinstance(each, curves.Field) and _agree(curve, each)), each)
            for each in self._subjects
        ]
        record = _SweepRecord(generator=GENERATOR, subjects=[each.keys() for each in subjects])
        self._destination.replace(contents, record.listing(contents), self._unrecorded())

    def _unrecorded(self) -> list[str]:
        """The journal marks a folder as a sweep's, even where the record is gone."""
        return [TABLE, *self.plots, *self._saved] if (self.path / JOURNAL).is_file() else []

    def _earlier_subjects(self) -> Iterator[Subject]:
        """From the record or else the table, and from the files that would be replaced."""
        try:
            yield from map(subject_from_keys, _read_record(self.path / RECORD).subjects)
        except InputError:
            yield from self._subjects_of_table()
        for name in self._saved:
            yield from _loaded(self.path / name)

    def _subjects_of_table(self) -> Iterator[Subject]:
        sources: dict[str, None] = {}
        with (
            contextlib.suppress(OSError, ValueError, LookupError, csv.Error),
            (self.path / TABLE).open(encoding="utf-8-sig", errors="replace", newline="") as table,
        ):
            for row in csv.DictReader(table):
                sources[shlex.split(row["command"] or "")[2]] = None
        for source in sources:
            is_preset = source in (*curves.presets(), *curves.field_presets())
            yield from _loaded(source if is_preset else self.path / Path(source).name)  # it may have moved


def _read_record(path: Path) -> _SweepRecord:
    return validate(_SweepRecord, read_json(path), damaged(path))


def _loaded(source: str | Path) -> list[Subject]:
    """The curve or else the field that a source holds, if it holds one."""
    for load in (curves.load_curve, curves.load_field):
        with contextlib.suppress(InputError):
            return [load(source)]
    return []


def _agree(one: Subject, other: Subject) -> bool:
    """Whether two are the same under any name, or one is the other's field."""
    if isinstance(one, curves.Field) or isinstance(other, curves.Field):
        one, other = curves.load_field(one), curves.load_field(other)
    return one.keys() | {"name": None} == other.keys() | {"name": None}
