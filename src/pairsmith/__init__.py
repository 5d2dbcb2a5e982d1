"""Generate verified FPGA cores for cryptographic pairings.

    manifest = pairsmith.build("bls12-381", "core", arch="medium")
    pairsmith.verify("core")

The names below are the public API; each command of `pairsmith` is a call of one of them.
"""

import importlib
import warnings
from typing import TYPE_CHECKING

# Cost models and refusals leave components that are never elaborated, and Amaranth remarks on each, as late
# as at exit. Set in a module that loads later, the filter could go with a caller's `catch_warnings`.
warnings.filterwarnings("ignore", "<pairsmith.* created but never used")

if TYPE_CHECKING:
    from pairsmith.api.checking import call_precompile as call_precompile
    from pairsmith.api.checking import check_bls as check_bls
    from pairsmith.api.checking import check_drand as check_drand
    from pairsmith.api.checking import check_ethereum as check_ethereum
    from pairsmith.api.checking import check_groth16 as check_groth16
    from pairsmith.api.checking import check_kzg as check_kzg
    from pairsmith.api.exploration import Exploration as Exploration
    from pairsmith.api.exploration import explore as explore
    from pairsmith.api.finding import find as find
    from pairsmith.api.frobenius_maps import MapCost as MapCost
    from pairsmith.api.frobenius_maps import frobenius as frobenius
    from pairsmith.api.generation import build as build
    from pairsmith.api.generation import multiplier as multiplier
    from pairsmith.api.listing import Catalogue as Catalogue
    from pairsmith.api.listing import catalogue as catalogue
    from pairsmith.api.proving import prove as prove
    from pairsmith.api.reporting import Report as Report
    from pairsmith.api.reporting import report as report
    from pairsmith.api.scheduling import Schedule as Schedule
    from pairsmith.api.scheduling import schedule as schedule
    from pairsmith.api.simulation import pair as pair
    from pairsmith.api.simulation import run as run
    from pairsmith.api.simulation import verify as verify
    from pairsmith.curves import Curve as Curve
    from pairsmith.curves import Field as Field
    from pairsmith.curves import load_curve as load_curve
    from pairsmith.curves import load_field as load_field
    from pairsmith.errors import Fault as Fault
    from pairsmith.errors import InputError as InputError
    from pairsmith.errors import Notice as Notice
    from pairsmith.export.manifest import CoreManifest as CoreManifest
    from pairsmith.export.manifest import MultiplierManifest as MultiplierManifest
    from pairsmith.export.manifest import read_manifest as read_manifest
    from pairsmith.flow.progress import Progress as Progress
    from pairsmith.flow.proof import Proof as Proof
    from pairsmith.flow.verdict import Verification as Verification
    from pairsmith.protocols import PrecompileResult as PrecompileResult

    __version__: str
else:
    # Each is imported on first use, so that a command loads only what it needs.
    _MODULES = {
        "api.checking": (
            "call_precompile",
            "check_bls",
            "check_drand",
            "check_ethereum",
            "check_groth16",
            "check_kzg",
        ),
        "api.exploration": ("Exploration", "explore"),
        "api.finding": ("find",),
        "api.frobenius_maps": ("MapCost", "frobenius"),
        "api.generation": ("build", "multiplier"),
        "api.listing": ("Catalogue", "catalogue"),
        "api.proving": ("prove",),
        "api.reporting": ("Report", "report"),
        "api.scheduling": ("Schedule", "schedule"),
        "api.simulation": ("pair", "run", "verify"),
        "curves": ("Curve", "Field", "load_curve", "load_field"),
        "errors": ("Fault", "InputError", "Notice"),
        "export.manifest": ("CoreManifest", "MultiplierManifest", "read_manifest"),
        "flow.progress": ("Progress",),
        "flow.proof": ("Proof",),
        "flow.verdict": ("Verification",),
        "protocols": ("PrecompileResult",),
    }
    __all__ = sorted(name for names in _MODULES.values() for name in names)

    def __getattr__(name):
        if name == "__version__":
            return importlib.import_module("importlib.metadata").version("pairsmith")
        for module, names in _MODULES.items():
            if name in names:
                return getattr(importlib.import_module(f"pairsmith.{module}"), name)
        raise AttributeError(f"module 'pairsmith' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]
