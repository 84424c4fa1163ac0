"""A teacher's own judges: what each result means, and whose fault an error is."""

import re
from functools import cache, partial

import numpy as np
import pytest

import lifekit as lk
from lifekit.classic import on_array
from lifekit.exercises import check, check_step

pytestmark = pytest.mark.usefixtures("no_clock")


def six_cells(answer):
    if len(answer) != 6:
        raise AssertionError("It needs <six> `cells`.")  # pytest would add to an assert's message


def doubles(function):
    return function(21) == 42


def test_a_judge_passes_by_ending_and_fails_by_assert_or_false():
    assert repr(check(six_cells, "abcdef")) == "✓ Correct. Your answer passes `six_cells`."
    assert repr(check(six_cells, "abc")) == "✗ Not yet. It needs <six> `cells`."
    assert "&lt;six&gt; <code>cells</code>" in check(six_cells, "")._repr_html_()
    assert check(doubles, lambda n: n + n)
    assert repr(check(doubles, abs)) == "✗ Not yet. Your answer doesn't pass `doubles`."
    assert not check(doubles, np.sqrt) and not check(lambda answer: answer and 1, 0)


def is_three(answer):
    if answer == 3:
        return True


def is_three_after_an_assert(answer):
    assert isinstance(answer, int)
    if answer > 0:
        return answer == 3


def objects_by_false(answer):
    if answer != 3:
        return False


def objects_by_assert(answer, wanted=3):
    if answer is None:
        return
    assert answer == wanted


def hands_on_a_verdict(answer):
    feedback = check("warm-up", answer + 1)
    return feedback


def log(answer):
    assert answer is not None


def logs_and_matches(answer):
    log(answer)
    return re.fullmatch("3", str(answer))


class IsThree:
    def __call__(self, answer):
        return True if answer == 3 else None


@pytest.mark.parametrize(
    "judge",
    [
        is_three,
        is_three_after_an_assert,
        objects_by_false,
        objects_by_assert,
        hands_on_a_verdict,
        IsThree(),
        IsThree().__call__,
        partial(is_three),
        partial(objects_by_assert, wanted=3),
        cache(is_three),
        eval("lambda answer: answer == 3 or None"),  # It has no source.
        lambda answer: re.fullmatch("3", str(answer)),
        lambda answer: {3: True}.get(answer),
        logs_and_matches,
        lambda answer: np.bool_(answer == 3),
    ],
)
def test_a_judge_in_any_style_passes_only_the_right_answer(judge):
    assert [bool(check(judge, answer)) for answer in (3, 4, -3)] == [True, False, False]


@pytest.mark.parametrize(
    "judge",
    [
        lambda answer: objects_by_assert(answer),
        lambda answer: np.testing.assert_equal(answer, 3),
        cache(objects_by_assert),
        [].append,
    ],
)
def test_a_none_that_is_handed_on_passes_nothing_and_says_what_to_return(judge):
    text = repr(check(judge, 3))
    assert text.startswith("✗ Not yet.") and "must return `True`" in text


def yields(answer):
    yield answer == 3


async def awaits(answer):
    return answer == 3


@pytest.mark.parametrize(
    ("judge", "kind"),
    [
        (lambda answer: answer == 3 or "No: count again.", "text"),
        (lambda answer: "", "text"),
        (lambda answer: (False, "No"), "a tuple"),
        (yields, "a generator"),
        (lambda answer: map(is_three, [answer]), "a generator"),
        (awaits, "a coroutine"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_result_that_is_true_whatever_it_says_is_the_checks_fault(judge, kind):
    feedback = check(judge, 4)
    assert not feedback
    assert repr(feedback).startswith("⚠ The check itself failed.")
    assert f"returned {kind}" in repr(feedback) and "returns `True`" in repr(feedback)


def test_a_failed_assert_is_not_correct_whatever_its_message():
    def wants_a_bug(function):
        raise AssertionError(check_step(function))

    assert not check(wants_a_bug, lk.step)


def test_an_error_in_the_judge_or_its_helper_is_not_blamed_on_the_student():
    in_cells = {"lk": lk}
    exec(compile("def life(p): return lk.fate(p).lifespan", "cell 1", "exec"), in_cells)
    exec(compile("def judge(p): return life(p) == 1103", "cell 2", "exec"), in_cells)
    for judge in (in_cells["life"], in_cells["judge"]):
        text = repr(check(judge, "block"))
        assert text.startswith("⚠ The check itself failed.") and "lifespan" in text
        assert "Your code raised" not in text and "1103" not in text


def test_a_blank_never_reaches_the_judge():
    for blank in (..., [1, ...], lambda n: ..., on_array(lambda grid: ..., 5)):
        assert "Not attempted" in repr(check(pytest.fail, blank))


def test_a_students_error_shows_her_line_and_never_the_judges():
    def broken(n):
        assert n < 0, "mine"

    text = repr(check(doubles, broken))
    assert "Your code raised an error" in text and 'assert n < 0, "mine"' in text
    text = repr(check(doubles, 7))
    assert "'int' object is not callable" in text and "42" not in text
    assert "what `print(...)` gives" in repr(check(doubles, None))


def test_a_judge_may_hand_on_the_feedback_of_check_step():
    feedback = check(lambda step: check_step(step, rule="HighLife"), lk.step)
    assert "follows Life's rule, B3/S23, but this check is for B36/S23" in repr(feedback)


def test_arguments_in_the_wrong_order_are_pointed_out():
    with pytest.raises(lk.PatternError, match="comes first"):
        check(doubles, "period")
    assert check(six_cells, "period")
