"""Put files into a folder by one rule: content that is not provably as we wrote it is never destroyed."""

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import filelock

from pairsmith.errors import InputError, notify
from pairsmith.export.headers import is_marked
from pairsmith.export.ownership import Ownership, is_inside
from pairsmith.export.record import Record, digest
from pairsmith.export.saved_inputs import is_saved_input
from pairsmith.export.swap import clear_leftovers, leftovers, spare_name, swap

_MOST_NAMED = 8


@dataclass(frozen=True)
class Destination:
    """A folder, and one kind of output in it."""

    folder: Path
    record_name: str
    read_record: Callable[[Path], Record]
    """Reads a file of that kind under any name, or raises `InputError`."""
    prefix: str
    """Of the lock and the scratch folders."""

    @contextlib.contextmanager
    def locked(self, wait_seconds: float) -> Iterator[None]:
        """Make the folder and keep other writers out. What the system objects to becomes a refusal."""
        lock = self.folder / f"{self.prefix}.lock"
        with writing_to(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
            try:
                with filelock.FileLock(lock, timeout=wait_seconds):
                    try:
                        yield
                    finally:
                        lock.unlink(missing_ok=True)  # a waiter sees that, and locks a new file
            except filelock.Timeout:
                raise InputError(f"another pairsmith command is writing to {self.folder}") from None

    def check(self, names: Iterable[str], also_ours: Iterable[str] = ()) -> None:
        """Refuse, before any long work, a folder that cannot be written or has a stranger's file."""
        with writing_to(self.folder):
            _check_writable(self.folder)
            ours = self._ownership(also_ours)
            for name in names:
                self._check_ours(name, ours)

    def replace(self, contents: Mapping[str, bytes], record: Record, also_ours: Iterable[str] = ()) -> None:
        """Under the lock, write the files and their record, and remove the earlier ones that are unneeded.

        `also_ours` names files that began as ours, though no record or header says so.
        """
        # The record leaves first and comes last, so a mixture of two outputs never has one.
        contents = {**contents, self.record_name: record.to_json().encode()}
        ours = self._ownership(also_ours, record)
        ours.proven |= {(name, digest(content)) for name, content in contents.items()}
        replaced = [name for name in (self.record_name, *record.written) if self._exists(name)]
        edited = [name for name in replaced if not ours.is_unedited(name)]
        for name in edited:
            self._check_ours(name, ours)
        kept = {name: spare_name(self.folder, name) for name in edited}
        # Commands that were printed earlier may name a saved curve, key or program.
        unneeded = [name for name in sorted(ours.listed - contents.keys()) if not is_saved_input(name)]
        removed = [name for name in unneeded if ours.is_unedited(name)]

        swap(self.folder, self.prefix, contents, [*replaced, *removed], kept)
        kept |= clear_leftovers(self.folder, self.prefix, {proof for _, proof in ours.proven})
        for parent in (parent for name in unneeded for parent in Path(name).parents[:-1]):
            with contextlib.suppress(OSError):  # it stays if anything else is in it
                (self.folder / parent).rmdir()
        _tell("kept, as it may hold your edits", [f"{name} as {spare}" for name, spare in kept.items()])
        _tell("no longer needed, but left, as it may hold your edits", list(filter(self._exists, unneeded)))

    def _exists(self, name: str) -> bool:
        return os.path.lexists(self.folder / name)

    def _ownership(self, also_ours: Iterable[str], successor: Record | None = None) -> Ownership:
        """From the record, and from those that a killed writer left: either may describe a file here."""
        ours = Ownership(self.folder, claimed=set(also_ours))
        for path in (self.folder / self.record_name, *leftovers(self.folder, self.prefix)):
            if path.is_file() and (path.name == self.record_name or is_marked(path)):
                with contextlib.suppress(InputError):
                    ours.learn(self.record_name, self.read_record(path), path, successor)
        return ours

    def _check_ours(self, name: str, ours: Ownership) -> None:
        path = self.folder / name
        if is_inside(self.folder, name) and not path.is_symlink():
            if not path.exists() or ours.began_as_ours(name):
                return
            if path.is_file() and (damage := self._damage()):
                doubt = (
                    "" if name == self.record_name else f", so pairsmith cannot tell whether it wrote {name}"
                )
                raise InputError(f"{damage}{doubt}; move {name} away or choose another folder")
        raise InputError(
            f"{path} is in the way and pairsmith did not write it; move it or choose another folder"
        )

    def _damage(self) -> InputError | None:
        """What is wrong with the record, if the folder shows that it is ours and not another tool's."""
        path = self.folder / self.record_name
        try:
            if path.is_file() and any(map(is_marked, self.folder.iterdir())):
                self.read_record(path)
        except InputError as damage:
            return damage
        return None


@contextlib.contextmanager
def writing_to(folder: Path) -> Iterator[None]:
    """Turn what the system objects to into a refusal."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None


def _check_writable(folder: Path) -> None:
    existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not existing.is_dir():
        raise InputError(f"cannot write to {folder}: {existing} is not a folder")
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError(f"cannot write to {folder}: permission denied")


def _tell(news: str, files: list[str]) -> None:
    if files:
        more = f" and {len(files) - _MOST_NAMED} more" if len(files) > _MOST_NAMED else ""
        notify(f"{news}: {', '.join(files[:_MOST_NAMED])}{more}")
