"""The part of `mark` that runs in a student's kernel, where statements.py's code calls it.

The handout runs first, in a folder and a namespace of its own. So nothing that the student edits
can reach its judges, and none of the teacher's solutions can reach her.
"""

import builtins
import json
import os
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from lifekit._base.kernel import kernel_shell
from lifekit.exercises._feedback import Feedback, Verdict
from lifekit.exercises._judging import check
from lifekit.exercises._step import check_step

NAME = "_lifekit_marking"  # under which the statements find the Marking

Judge = Callable[[Any], Feedback]
Variables = dict[str, Any]

# A result is one of these two remarks, or one of the states.
HAS_JUDGE = "has judge"
JUDGES_DIFFER = "judges differ"
STATES: dict[Verdict, str] = {
    "Correct": "correct",
    "Not yet": "not yet",
    "Not attempted": "not attempted",
    "Check failed": "error",
}


class Marking:
    """The judges of the handout, and the file to which each result is added as soon as it is in."""

    def __init__(self, results: str, students_variables: list[str]) -> None:
        self._results = Path(results)
        self._students_variables = students_variables
        self._hers: Variables = kernel_shell().user_ns
        self._handouts: Variables = {"__name__": "__main__"}
        self._running = self._handouts  # the variables of the notebook whose statements now run
        # A check in a loop has a judge for each time around, with the variables of that moment.
        self._judges: dict[int, list[tuple[Judge, Variables]]] = defaultdict(list)
        setattr(builtins, NAME, self)
        # IPython's own `exit` ends the kernel a little later, under some blameless statement.
        self._hers.update(exit=sys.exit, quit=sys.exit)
        # An endless loop could print until the memory is full.
        sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")  # noqa: SIM115

    def check(self, exercise: Any) -> Judge:
        return partial(check, exercise)

    def check_step(self, rule: str) -> Judge:
        return partial(check_step, rule=rule)

    def run_handout(self, code: str) -> None:
        before = set(self._hers)
        try:
            exec(compile(code, "<handout>", "exec"), self._handouts)
        finally:
            for name in self._hers.keys() - before:  # A magic such as %run has put it there.
                self._handouts[name] = self._hers.pop(name)

    def keep(self, number: int, judge: Judge) -> bool:
        """Stand in for a check of the handout, and pass, so that an `assert` of it goes on."""
        variables = dict(self._handouts)
        for name in self._students_variables:
            variables.pop(name, None)
        self._judges[number].append((judge, variables))
        self.note(number, HAS_JUDGE)
        return True

    def turn_to_student(self, handouts_folder: str, her_folder: str) -> None:
        """Make her imports find her own files, though the handout's may have the same names."""
        # Whole packages go, since one without an __init__.py has no file, but holds its modules.
        packages = {
            name.partition(".")[0]
            for name, module in list(sys.modules.items())
            if Path(getattr(module, "__file__", None) or "").is_relative_to(handouts_folder)
        }
        for name in list(sys.modules):
            if name.partition(".")[0] in packages:
                del sys.modules[name]
        sys.path[:] = [entry for entry in sys.path if not entry.startswith(handouts_folder)]
        sys.path_importer_cache.clear()
        os.chdir(her_folder)
        self._running = self._hers

    def judge(self, number: int, judge: Judge, answer: Any) -> Feedback:
        feedback = judge(answer)
        self.note(number, STATES[feedback.verdict])
        return feedback

    def judge_as_handout(self, number: int, hers: Callable[[], Judge], answer: Any) -> Feedback:
        judges = self._judges[number]  # The last one also serves any further turns of her loop.
        judge, variables = judges.pop(0) if len(judges) > 1 else judges[0]
        self._handouts.clear()
        # What the handout leaves open is hers to fill, but her `sum = 0` is none of its business.
        for name in self._hers.keys() - vars(builtins).keys():
            self._handouts[name] = self._hers[name]
        self._handouts.update(variables)
        feedback = self.judge(number, judge, answer)
        with suppress(Exception):  # She may have deleted her copy of the judge.
            if not feedback and hers()(answer):
                self.note(number, JUDGES_DIFFER)
        return feedback

    def forget(self, names: list[str]) -> None:
        """Unset what a failed statement was to set, so that no earlier answer passes for it."""
        for name in names:
            self._running.pop(name, None)

    def note(self, number: int, result: str) -> None:
        with self._results.open("a", encoding="utf-8") as file:
            print(json.dumps([number, result]), file=file)
