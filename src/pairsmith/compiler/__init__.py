"""Turn traced formulas into static schedules and programs for a described machine."""

from pairsmith.compiler.interpreter import interpret
from pairsmith.compiler.pipeline import compile_task, compile_tasks

__all__ = ["compile_task", "compile_tasks", "interpret"]
