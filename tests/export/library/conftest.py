from functools import cache

import pytest
from operation_cores import known_operations

from tests.export.library.binding import modelled_library
from tests.export.library.dma_binding import modelled_dma_library


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """The library for all the operations of a preset or a toy curve, behind a bus, compiled once."""

    @cache
    def library(name, bus):
        curve, keys = known_operations(name)[:2] if name.endswith("-toy") else (name, None)
        write = modelled_dma_library if bus == "dma" else modelled_library
        return write(tmp_path_factory.mktemp(name), curve, keys=keys)

    return library


@pytest.fixture(scope="module", params=["axi-lite", pytest.param("dma", marks=pytest.mark.slow)])
def bus(request):
    """A module that is about one of them has a fixture of its own."""
    return request.param


@pytest.fixture(scope="module")
def library_of(compiled, bus):
    """On a new model of its core."""
    return lambda name: compiled(name, bus).connect()


@pytest.fixture
def toy(library_of):
    return library_of("bls12-toy")
