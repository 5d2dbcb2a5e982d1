"""BLS signatures on any curve, from the reference's points and py_ecc's expand_message."""

from hashlib import sha256
from random import Random

from py_ecc.bls.hash import expand_message_xmd

from pairsmith.packets import COMPRESSED_WIRES, Wire
from pairsmith.reference.operations import generator, hashed
from pairsmith.reference.requests import groups
from pairsmith.reference.wires import beats_to_bytes, encode_point

_TOY_EXPANDED_BYTES = 8


class Points:
    """One of a curve's groups, as bytes. `side` is 0 for G1 and 1 for G2."""

    def __init__(self, curve, side):
        self.curve, self.side, self.group = curve, side, groups(curve)[side]
        self.size = (side + 1) * curve.beat_bits // 8

    def multiple(self, scalar, point=None):
        """Of the generator, unless another point is given."""
        return self.group.equation.multiply(point or generator(self.curve, self.side), scalar % self.curve.r)

    def hash(self, message, tag):
        is_toy = self.curve.element_bits < 128
        size = _TOY_EXPANDED_BYTES if is_toy else -(-(self.curve.element_bits + 128) // 8)
        expanded = expand_message_xmd(message, tag, 2 * (self.side + 1) * size, sha256)
        numbers = [int.from_bytes(expanded[at : at + size]) for at in range(0, len(expanded), size)]
        return hashed(self.curve, self.side, [number % self.curve.p for number in numbers])

    def compressed(self, point):
        return beats_to_bytes(self.curve, encode_point(self.curve, COMPRESSED_WIRES[self.side], point))

    def coordinates(self, point):
        return beats_to_bytes(self.curve, encode_point(self.curve, (Wire.G1, Wire.G2)[self.side], point))

    def outsider(self):
        return self.group.outsider(Random(0))

    def bad_encodings(self):
        """Each with its error."""
        good, infinity, element = self.compressed(self.multiple(1)), self.compressed(None), self.size
        with_x = [b"\x80" + x.to_bytes(element - 1) for x in range(1, 40)]
        no_y = next(each for each in with_x if not self.group.equation.lift(self.group.field(each[-1])))
        return [
            (good[:-1], "LENGTH"),
            (good + b"\0", "LENGTH"),
            (bytes([good[0] & 0x7F]) + good[1:], "NONCANONICAL"),
            (infinity[:-1] + b"\1", "NONCANONICAL"),
            (b"\x9f" + b"\xff" * (element - 1), "NONCANONICAL"),
            (no_y, "OFF_CURVE"),
            (self.compressed(self.outsider()), "SUBGROUP"),
        ]


class Signer:
    """Secrets are integers, which may be 0 or negative; the sum of several signs for them all."""

    def __init__(self, curve, suite):
        self.curve, self.suite = curve, suite
        self.keys, self.signatures = Points(curve, suite.keys), Points(curve, 1 - suite.keys)

    def secret(self, secret):
        return secret.to_bytes(self.curve.scalar_bits // 8)

    def public(self, *secrets):
        return b"".join(self.keys.compressed(self.keys.multiple(secret)) for secret in secrets)

    def decompressed(self, *secrets):
        return b"".join(self.keys.coordinates(self.keys.multiple(secret)) for secret in secrets)

    def sign(self, secret, message):
        return self.sign_each([secret], [message])

    def sign_each(self, secrets, messages, tag=None):
        total, points = None, self.signatures
        for secret, message in zip(secrets, messages, strict=True):
            signature = points.multiple(secret, points.hash(message, tag or self.suite.tag))
            total = points.group.equation.add(total, signature)
        return points.compressed(total)

    def prove(self, secret):
        return self.sign_each([secret], [self.public(secret)], self.suite.proof_tag)
