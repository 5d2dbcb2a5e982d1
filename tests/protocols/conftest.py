import contextlib
from functools import partial
from random import Random

import pytest
from modelled_bus import ModelledBus
from modelled_cores import modelled_manifest, write_modelled_folder
from modelled_stream import ModelledStream

from pairsmith.api import checking
from pairsmith.cli.main import main
from pairsmith.flow.driver.bus import Access, Bus
from pairsmith.flow.driver.dma import DmaEngine
from pairsmith.flow.progress import silent
from pairsmith.flow.requests import SimulatedCore
from pairsmith.reference.requests import groups


class ReferenceCore(SimulatedCore):
    """Answers as a core must, without the minutes that compiling one takes. `asked` lists the operations."""

    def __init__(self, manifest, folder=None):
        super().__init__(folder, manifest, None, silent)
        self.asked = []
        self.groups = groups(self.curve)
        self._generators = [group.member(Random(1)) for group in self.groups]

    def run(self, elements, operation="pairing"):
        self.asked.append(operation)
        return self.expected(elements, operation)

    def multiple(self, side, scalar):
        """The beats of a multiple of a generator of G1 (side 0) or G2 (side 1)."""
        group = self.groups[side]
        return group.beats(group.equation.multiply(self._generators[side], scalar))


class ModelledMaster:
    """In place of the simulator that makes the C library's bus accesses."""

    def __init__(self, core):
        self._bus = ModelledBus(core.manifest)
        self._bus.operations = core.asked

    def ask(self, question):
        kind, offset, value = (int(field, 16) for field in question.split())
        if kind == Access.WRITE:
            self._bus.write(offset, value)
        return f"0 1 0 {self._bus.read(offset) if kind == Access.READ else 1:x}"


class ModelledEngine(DmaEngine):
    """In place of the simulator that moves its packets."""

    def __init__(self, core):
        super().__init__(None, core.manifest, None)
        self._stream = ModelledStream(core.manifest)
        self._stream.operations = core.asked

    def send(self, packet, room):
        self._arrived.append(self._stream.exchange(packet))


@pytest.fixture
def core_for():
    def make(curve, checks="full", ops=(), keys=None):
        return ReferenceCore(modelled_manifest(curve, ops, keys, checks=checks, bus="stream"))

    return make


@pytest.fixture
def library_core(tmp_path, monkeypatch):
    """A core whose folder has the real C library, which runs against the reference."""

    def make(curve, checks="full", ops=(), keys=None, bus="axi-lite"):
        folder = tmp_path / "core"
        core = ReferenceCore(write_modelled_folder(folder, curve, ops, keys, checks=checks, bus=bus), folder)
        if ops:
            core.run = lambda *_: pytest.fail("the request did not go through the library")
        link = ModelledEngine(core) if bus == "dma" else Bus(ModelledMaster(core), lambda _: None)
        monkeypatch.setattr(
            "pairsmith.flow.driver.library.start_link", lambda *_: contextlib.nullcontext(link)
        )
        return core

    return make


@pytest.fixture(params=["stream", "axi-lite", pytest.param("dma", marks=pytest.mark.slow)])
def operating(request, core_for, library_core):
    """A core with operations, on each bus."""
    make = core_for if request.param == "stream" else partial(library_core, bus=request.param)
    return lambda curve, ops=("all",), keys=None, checks="full": make(curve, checks, ops, keys)


@pytest.fixture
def run_check(tmp_path, capsys, monkeypatch):
    """Run `pairsmith check` on texts, with a folder or a stand-in for its core: (status, stdout, stderr)."""

    def run(protocol, core, *texts, options=()):
        paths = [tmp_path / f"input{number}" for number in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_bytes(text.encode())
        if isinstance(core, ReferenceCore):
            monkeypatch.setattr(checking, "open_core", lambda *_: core)
            monkeypatch.setattr("pairsmith.read_manifest", lambda _: core.manifest)
        return main(["check", protocol, str(core), *map(str, paths), *options]), *capsys.readouterr()

    return run
