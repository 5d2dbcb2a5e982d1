"""`pairsmith check`: real protocols on a simulated core."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

import pairsmith
from pairsmith.cli.arguments import Folder, JsonOption, SimOption, read_input
from pairsmith.cli.output import print_json, progress_bar
from pairsmith.errors import InputError
from pairsmith.text import STANDARD_INPUT

app = typer.Typer(help="Check a signature, proof, precompile or beacon on a core.", rich_markup_mode=None)
T = TypeVar("T")


@app.command()
def bls(
    folder: Folder,
    signed: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="JSON: signature; pubkey or pubkeys; message or messages. All hex."
        ),
    ],
    dst: Annotated[
        str | None, typer.Option(metavar="TAG", help="The domain separation tag. Default: Ethereum's.")
    ] = None,
    sim: SimOption = None,
    as_json: JsonOption = False,
) -> None:
    """Verify a BLS signature, or an aggregate one."""
    _judge(partial(pairsmith.check_bls, dst=dst), folder, sim, as_json, signed)


@app.command()
def kzg(
    folder: Folder,
    opening: Annotated[
        Path, typer.Argument(metavar="FILE", help="JSON: commitment, z, y and proof, in hex.")
    ],
    sim: SimOption = None,
    as_json: JsonOption = False,
) -> None:
    """Verify a KZG proof, as EIP-4844's verify_kzg_proof."""
    _judge(pairsmith.check_kzg, folder, sim, as_json, opening)


@app.command()
def ethereum(
    folder: Folder,
    call_data: Annotated[Path, typer.Argument(metavar="FILE", help="Call data in hex; 0x for none.")],
    address: Annotated[
        str | None,
        typer.Option(metavar="N", help="0x06 to 0x08, or 0x0a to 0x11. Default: the curve's pairing."),
    ] = None,
    sim: SimOption = None,
    as_json: JsonOption = False,
) -> None:
    """Run a curve precompile, and print its output in hex."""

    def call(folder: Path, text: str, **options: Any) -> "pairsmith.PrecompileResult":
        return pairsmith.call_precompile(folder, address, text, **options)

    valid, output = _run(call, folder, sim, call_data)
    _finish(valid, output.hex(), as_json)


@app.command()
def groth16(
    folder: Folder,
    key: Annotated[Path, typer.Argument(metavar="KEY", help="The verification key, in JSON.")],
    proof: Annotated[Path, typer.Argument(metavar="PROOF", help="The proof, in JSON.")],
    public: Annotated[
        Path, typer.Argument(metavar="PUBLIC", help="The public inputs, or PROOF again if it holds them.")
    ],
    sim: SimOption = None,
    as_json: JsonOption = False,
) -> None:
    """Verify a proof of snarkjs, rapidsnark, gnark or ZoKrates."""
    _judge(pairsmith.check_groth16, folder, sim, as_json, key, proof, public)


@app.command()
def drand(
    folder: Folder,
    info: Annotated[Path, typer.Argument(metavar="INFO", help="The chain's info, in JSON.")],
    beacon: Annotated[Path, typer.Argument(metavar="BEACON", help="One round's beacon, in JSON.")],
    sim: SimOption = None,
    as_json: JsonOption = False,
) -> None:
    """Verify a drand beacon."""
    _judge(pairsmith.check_drand, folder, sim, as_json, info, beacon)


def _judge(
    check: Callable[..., bool], folder: Path, simulator: str | None, as_json: bool, *files: Path
) -> None:
    valid = _run(check, folder, simulator, *files)
    _finish(valid, "valid" if valid else "invalid", as_json)


def _run(check: Callable[..., T], folder: Path, simulator: str | None, *files: Path) -> T:
    if files.count(STANDARD_INPUT) > 1:
        raise InputError("only one file can be standard input")
    pairsmith.read_manifest(folder)  # refuse a wrong folder before waiting for input
    texts = [read_input(file) for file in files]
    with progress_bar() as progress:
        return check(folder, *texts, simulator=simulator, progress=progress)


def _finish(valid: bool, result: str, as_json: bool) -> None:
    if as_json:
        print_json({"valid": valid, "result": result})
    elif result:
        typer.echo(result)
    raise typer.Exit(0 if valid else 1)
