"""Checkers for the lessons' exercises and a teacher's own. They give hints, never the solution.

>>> from lifekit import step
>>> bool(check_step(step))
True
>>> bool(check("glider-speed", 4))
False
"""

from lifekit._base.interrupts import uninterrupted as _uninterrupted

with _uninterrupted():
    from lifekit._display.reopening import explain_reopening as _explain_reopening
    from lifekit.exercises import _lessons as _lessons  # defines the exercises
    from lifekit.exercises._judging import check
    from lifekit.exercises._marking import mark
    from lifekit.exercises._progress import progress
    from lifekit.exercises._step import check_step

__all__ = ["check", "check_step", "mark", "progress"]

_explain_reopening()  # for lessons that were opened without `lifekit lab`
