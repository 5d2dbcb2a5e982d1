"""What a core's manifest lets a simulation expect of a request, from its code and its length alone."""

from pairsmith.curves import Curve
from pairsmith.export.manifest import CoreManifest


class Shapes:
    def __init__(self, manifest: CoreManifest, curve: Curve) -> None:
        self._manifest, self._curve = manifest, curve
        self._entries = {entry.code: entry for entry in (manifest.operations or {}).values()}

    def reply_beats(self, code: int) -> int:
        if code in self._entries:
            return self._entries[code].reply_beats
        return 1 if code else self._curve.reply_beats

    def latency(self, code: int, beats: int) -> int | None:
        """That of a valid request on an idle core, if the manifest states it."""
        if code in self._entries:
            return self._entries[code].latency_of(beats)
        return self._manifest.latency if beats == self._curve.request_beats else None

    def cycles(self, code: int, beats: int) -> int:
        """About as many, or more, for any request."""
        if code in self._entries:
            return self._entries[code].most_cycles(beats)
        return -(-beats // self._curve.request_beats) * self._manifest.latency

    def patience(self, code: int, beats: int) -> int:
        """More cycles than a working core can take over a request, even straight after a reset."""
        shortest = self._entries[code].latency if code in self._entries else self._manifest.latency
        return 2 * (self.cycles(code, beats) + shortest) + (self._manifest.wipe_cycles or 0)
