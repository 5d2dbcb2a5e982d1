"""The parts of the multipliers, as their modules' headers describe them."""

from pairsmith.gateware.eta.polynomial.network import CircuitPart

LEAF_PRODUCTS = CircuitPart(
    "leaf_products",
    "Multiplies single coefficients for the schoolbook products at the leaves, and begins their sums.",
    "Products of coefficients, or sums of them.",
)
REDUCTION = CircuitPart(
    "reduction",
    "Ends the sums of the product's coefficients, and reduces it modulo the field's polynomial.",
    "Coefficients of the reduced product.",
)
ACCUMULATION = CircuitPart(
    "accumulation",
    "Adds the product to the shifted sum of the digits before, and reduces modulo the field's polynomial.",
    "Coefficients of the next partial sum.",
)
TOEPLITZ_MATRIX = CircuitPart(
    "toeplitz_matrix",
    "Turns a into the diagonals of the matrix that multiplies by it.",
    "Diagonals of the matrix.",
)
BASIS_CHANGE = CircuitPart(
    "basis_change",
    "Turns the matrix's product with b into the coefficients of the field's own basis.",
    "Coefficients of the product.",
)


def split_part(level: int, ways: int) -> CircuitPart:
    return CircuitPart(
        f"split{level}",
        f"Karatsuba's level {level} from the top: cuts each operand into {ways} parts, and forms the sums"
        " and differences of those that the smaller products take.",
        f"Coefficients of the operands of level {level}'s smaller products.",
    )


def recombination_part(level: int, ways: int) -> CircuitPart:
    return CircuitPart(
        f"recombine{level}",
        f"Karatsuba's level {level} from the top: makes each product from its {ways * (ways + 1) // 2}"
        " smaller ones. A sum that only one later sum reads is merged into that one.",
        f"Coefficients of level {level}'s products, or terms of them.",
    )
