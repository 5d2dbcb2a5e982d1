"""What to do about a program that is not installed."""

import shutil
import sys

from pairsmith.extras import install_hint

YOWASP_TOOLS = {
    **dict.fromkeys(("yosys", "nextpnr-ecp5"), "routing"),
    **dict.fromkeys(("sby", "yosys-smtbmc", "yosys-witness"), "proofs"),
}
"""The extra that has each, as `yowasp-NAME`."""
_EXTRAS = YOWASP_TOOLS | {"yices-smt2": "proofs"}

_XCODE = "install it with: xcode-select --install"
_ON_MACOS = {
    "make": _XCODE,
    "gcc": _XCODE,
    "g++": _XCODE,
    "iverilog": "install it with: brew install icarus-verilog",
    # Homebrew has disabled its cask.
    "ghdl": "take it from https://github.com/ghdl/ghdl/releases",
}


def remedy(package: str) -> str:
    """The end of a message about a missing package, which is given by its name in Debian."""
    if package in _EXTRAS:
        return install_hint(_EXTRAS[package])
    if sys.platform == "darwin":
        return _ON_MACOS.get(package, f"install it with: brew install {package}")
    if sys.platform == "win32":
        return "on Windows, run pairsmith under WSL"
    if shutil.which("dnf") and not shutil.which("apt-get"):
        return f"install it with: sudo dnf install {'gcc-c++' if package == 'g++' else package}"
    return f"install it with: sudo apt-get install {package}"
