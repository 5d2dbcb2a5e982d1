"""The recorded figures, and the pages that show them."""

import json
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from benchmarks import markdown, tables
from benchmarks.rows import ROWS
from benchmarks.steps import Figures

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class ResultsFile:
    """Several runs may add to it at once, each with rows of its own. One that is cut off leaves it whole."""

    root: Path = ROOT

    @property
    def path(self) -> Path:
        return self.root / "benchmarks" / "results.json"

    def read(self) -> Figures:
        return json.loads(self.path.read_text("utf-8"))

    def record(self, figures: Figures) -> None:
        """Add to the results, and rewrite the pages."""
        with self._lock():
            self._write(results := self.read() | figures)
            for (page, name), text in tables.blocks(ROWS, results).items():
                markdown.replace_block(self.root / page, name, text)

    def mark_finished(self, row: str, how: Figures) -> None:
        with self._lock():
            results = self.read()
            self._write(results | {"finished": results.get("finished", {}) | {row: how}})

    def _lock(self) -> FileLock:
        return FileLock(self.path.with_suffix(".lock"))

    def _write(self, results: Figures) -> None:
        markdown.replace_file(self.path, json.dumps(results, indent=1, sort_keys=True) + "\n")
