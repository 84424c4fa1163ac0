"""The slider's steps: the generations at which the slider and the player can stop."""

from bisect import bisect_right
from collections.abc import Sequence


class SliderSteps:
    """The chosen generations, numbered from 0. Past the last, they go on at the last stride."""

    def __init__(self, chosen: Sequence[int]) -> None:
        if isinstance(chosen, range):
            # A range may be too long for len(), but its start and its stride say it all.
            self._listed = [chosen.start]
            self._stride = chosen.step
        else:
            self._listed = list(chosen)
            self._stride = chosen[-1] - chosen[-2] if len(chosen) > 1 else 1
        self.last = max(1, self.step_at(chosen[-1]))  # A slider needs two ends.

    def __getitem__(self, step: int) -> int:
        """Return the generation at a step. A negative step gives the first."""
        last_listed = len(self._listed) - 1
        if step <= last_listed:
            return self._listed[max(step, 0)]
        return self._listed[-1] + (step - last_listed) * self._stride

    def step_at(self, generation: int) -> int:
        """Return the last step at or before a generation, or -1."""
        beyond_list = max(0, generation - self._listed[-1]) // self._stride
        return bisect_right(self._listed, generation) - 1 + beyond_list

    def moved(self, generation: int, steps: int) -> int:
        """Return the generation that many steps later, or earlier."""
        step = self.step_at(generation)
        if steps == 0 or (steps < 0 and step < 0):
            return generation
        if steps < 0 and self[step] < generation:
            steps += 1  # From between two steps, the first move back is to the earlier one.
        return self[step + steps]

    def sample(self, last: int, most: int) -> list[int]:
        """Return the generations up to step `last`, or `most` evenly spread, with both ends."""
        gaps = min(last, most - 1)
        return [self[i * last // max(gaps, 1)] for i in range(gaps + 1)]


def round_up(number: int) -> int:
    """Return the first of 10, 20, 50, 100, 200, ... that is at least `number`."""
    power = 10
    while 5 * power < number:
        power *= 10
    return next(power * factor for factor in (1, 2, 5) if power * factor >= number)
