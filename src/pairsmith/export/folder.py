"""Write the folder of a core or a multiplier, and tell what has changed in it since."""

import contextlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from pairsmith.errors import InputError, notify
from pairsmith.export.destination import Destination
from pairsmith.export.headers import with_header
from pairsmith.export.manifest import (
    MANIFEST,
    CoreManifest,
    Manifest,
    MultiplierManifest,
    read_manifest,
    read_manifest_file,
)
from pairsmith.export.ownership import digest_of
from pairsmith.export.saved_inputs import is_copy

# Another build holds the lock only while it renames its files.
LOCK_WAIT_SECONDS = 60

AnyManifest = TypeVar("AnyManifest", CoreManifest, MultiplierManifest)


def check_destination(folder: Path) -> None:
    """Refuse, before any long work, a folder that cannot be written or that has another tool's manifest."""
    _destination(folder).check([MANIFEST])


def write_folder(folder: Path, manifest: AnyManifest, files: Mapping[str, str]) -> AnyManifest:
    """Write the files, each under its header, and the manifest that lists them, in place of any others."""
    contents = {name: with_header(name, text, manifest.command).encode() for name, text in files.items()}
    manifest = manifest.listing(contents)
    destination, earlier = _destination(folder), None
    with destination.locked(LOCK_WAIT_SECONDS):
        with contextlib.suppress(InputError):
            earlier = read_manifest(folder)
        destination.replace(contents, manifest, also_ours=filter(is_copy, contents))
    if earlier and earlier.top != manifest.top:
        remedy = f"run in the folder, this builds it again: {earlier.command}"
        notify(f"removed {earlier.top}, since a folder holds one design; {remedy}")
    return manifest


def notice_edits(folder: Path, manifest: Manifest) -> bool:
    """Whether any file is no longer as the build wrote it. A `Notice` names those."""
    edited = [] if manifest.is_intact(folder / MANIFEST) else [MANIFEST]
    for name in manifest.written | dict.fromkeys(manifest.files):
        if not os.path.lexists(folder / name):
            edited.append(f"{name} (missing)")
        elif name not in manifest.written or digest_of(folder, name) != manifest.written[name]:
            edited.append(name)
    if edited:
        notify(f"edited since the build: {', '.join(edited)}")
    return bool(edited)


def _destination(folder: Path) -> Destination:
    return Destination(folder, MANIFEST, read_manifest_file, prefix=".pairsmith")
