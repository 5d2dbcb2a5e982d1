"""`pairsmith find` and `pairsmith frobenius`, which help to choose a curve and write no hardware."""

from typing import Annotated

import typer

import pairsmith
from pairsmith.cli.arguments import JsonOption
from pairsmith.cli.output import print_json, print_table, progress_bar
from pairsmith.curves import PrimeCurve
from pairsmith.curves.loading import file_text
from pairsmith.curves.polynomials import format_polynomial


def find(
    family: Annotated[str, typer.Argument(metavar="FAMILY", help="bn, bls12, eta2 or eta3.")],
    bits: Annotated[int, typer.Option(metavar="N", help="The size of the field, roughly.")],
    arch: Annotated[
        str | None, typer.Option(metavar="NAME", help="One that must suit it. With hmm, z is near 2^n.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Print a curve file near a size. It searches for at most 60 s."""
    with progress_bar() as progress:
        curve = pairsmith.find(family, bits, arch=arch, progress=progress)
    if as_json:
        print_json(curve.keys())
        return
    comments = [*_facts(curve), f"Security: {curve.security}."]
    typer.echo("".join(f"# {line}\n" for line in comments) + file_text(curve), nl=False)


def _facts(curve: "pairsmith.Curve") -> list[str]:
    if isinstance(curve, PrimeCurve):
        sizes = f"p has {curve.element_bits} bits, and r {curve.r.bit_length()}."
        return [f"z = {_powers_of_two(curve.z)}", sizes]
    points = f"The number of points has {curve.group_order.bit_length()} bits"
    if curve.order:
        return [f"{points}, and its largest prime factor {curve.order.bit_length()}."]
    return [f"{points}. Its largest prime factor was not found, for either b."]


def _powers_of_two(number: int) -> str:
    from pairsmith.formulas.prime.chains import sparse_digits  # every command loads this module

    text = format_polynomial(sparse_digits(number), "2")
    return text.replace("- ", "-", 1) if number < 0 else text


def frobenius(
    fields: Annotated[
        list[str], typer.Argument(metavar="FIELD...", help="Curves or fields of characteristic 2 or 3.")
    ],
    as_json: JsonOption = False,
) -> None:
    """Count the additions of the Frobenius map and its inverse."""
    loaded = {source: pairsmith.load_field(source) for source in fields}
    with progress_bar():
        costs = {source: pairsmith.frobenius(field) for source, field in loaded.items()}
    if as_json:
        print_json({source: [cost.model_dump() for cost in maps] for source, maps in costs.items()})
        return
    print_table(
        (
            "Field",
            "Polynomial",
            "Map",
            "Additions",
            "Most operands",
            "Shared: additions",
            "Most operands",
            "LUTs",
        ),
        [
            (field.name, field.keys()["polynomial"], *cost.model_dump().values())
            for source, field in loaded.items()
            for cost in costs[source]
        ],
    )
