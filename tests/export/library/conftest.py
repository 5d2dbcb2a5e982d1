from functools import cache

import pytest
from modelled_bus import ModelledBus
from operation_cores import known_operations

from tests.export.library.binding import modelled_library


@pytest.fixture(scope="session")
def library_of(tmp_path_factory):
    """The library for all the operations of a preset or a toy curve, compiled once, on a new bus."""

    @cache
    def compiled(name):
        curve, keys = known_operations(name)[:2] if name.endswith("-toy") else (name, None)
        return modelled_library(tmp_path_factory.mktemp(name), curve, keys=keys)

    return lambda name: compiled(name).connect(ModelledBus(compiled(name).manifest))


@pytest.fixture
def toy(library_of):
    return library_of("bls12-toy")
