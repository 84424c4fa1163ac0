"""An earlier drawing can be had back, whatever was done to the board afterward."""

import shutil
from types import SimpleNamespace

import pytest

from lifekit import Pattern, explore, load, pattern, save, soup
from lifekit._display import jupyter
from lifekit._display.explorer import keep_answer
from lifekit._display.explorer.connection import notebook
from lifekit._display.explorer.drawing import drafts
from lifekit.exercises import check
from tests.display.explorer.test_requests import Browser
from tests.tools import DATA

GLIDER = pattern("glider")
CELL_ID = "0b9a1c52-7d0e-4a39-9c0c-3f4f1f3b2a11"


@pytest.fixture
def run_cell(tmp_path, monkeypatch):
    """Runs a cell that makes an explorer, as far as its drafts can tell."""
    monkeypatch.setattr(notebook, "kernel_shell", lambda: True)

    def run_cell(*arguments, cell=CELL_ID, source="explore()", **options):
        message = {"header": {"msg_id": object()}, "metadata": {"cellId": cell}}
        shell = SimpleNamespace(
            kernel=SimpleNamespace(get_parent=lambda: message),
            execution_count=1,
            history_manager=SimpleNamespace(input_hist_raw=[source]),
            profile_dir=SimpleNamespace(location=tmp_path),
        )
        monkeypatch.setattr(jupyter, "ipython_shell", lambda: shell)
        return Board(explore(*arguments, **options))

    return run_cell


class Board(Browser):
    def draw(self, cells, alive=True):
        for x, y in sorted(cells):
            self.ask("draw", cells=[[str(x), str(y)]], alive=alive)
        return self

    @property
    def saving(self):
        return self.explorer._responder.snapshot()["shared"]["saving"]

    @property
    def offer(self):
        return self.saving["offer"]

    def cards(self, this_board=True):
        listed = self.ask("drafts")["answer"]["drafts"]
        return [card for card in listed if card["thisBoard"] == this_board]

    def pictures(self, this_board=True):
        return [set(card["pictures"][0]) for card in self.cards(this_board)]

    def restore(self, card):
        self.ask("restore", draft=card["draft"])
        return self.explorer.pattern


AFTERWARD = {
    "play and touch": lambda board: (board.ask("seek", steps=3), board.draw([(9, 9)])),
    "play, reset and add": lambda board: (
        board.ask("seek", steps=3),
        board.ask("seek", generation="0"),
        board.draw([(9, 9)]),
    ),
    "clear": lambda board: (board.ask("clear"), board.draw([(9, 9)])),
    "erase": lambda board: board.draw(GLIDER, alive=False).draw([(9, 9)]),
    "rule": lambda board: board.ask("rule", rule="Seeds"),
    "paste": lambda board: board.ask("paste", text="acorn"),
    "undo": lambda board: [board.ask("undo") for _ in range(5)],
}


@pytest.mark.parametrize("file", [None, "mine.rle"])
@pytest.mark.parametrize("afterward", AFTERWARD)
def test_a_drawing_outlives_what_comes_next(run_cell, afterward, file, tmp_path):
    file = file and tmp_path / file
    AFTERWARD[afterward](run_cell(file=file).draw(GLIDER))
    again = run_cell(file=file)
    assert again.pictures()[-1] == GLIDER.cells
    assert again.restore(again.cards()[-1]) == GLIDER
    assert not file or load(file) == GLIDER


def test_strokes_that_add_make_one_draft_and_each_erasure_another(run_cell):
    row = {(x, 0) for x in range(9)}
    board = run_cell().draw(row).draw([(6, 0), (7, 0), (8, 0)], alive=False)
    assert [len(picture) for picture in board.pictures()] == [6, 7, 8, 9]


def test_undo_and_redo_write_no_drawing_twice(run_cell, tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 3)
    board = run_cell().draw(GLIDER)
    board.ask("paste", text="block")
    board.draw([(0, 0)], alive=False)
    for kind in ["undo", "redo"] * 3 + ["undo"]:
        board.ask(kind)
    assert [len(picture) for picture in run_cell().pictures()] == [4, 3, 5]
    assert len(list((tmp_path / "lifekit-drafts").iterdir())) == 3


def test_a_drawing_that_is_brought_back_and_added_to_stays(run_cell):
    run_cell().draw(GLIDER)
    board = run_cell()
    board.restore(board.offer)
    assert [len(picture) for picture in board.draw([(9, 9)]).pictures()] == [6, 5]


def test_no_draft_is_offered_over_a_file_that_holds_a_drawing(run_cell, tmp_path):
    file = tmp_path / "mine.rle"
    run_cell(file=file).draw(GLIDER)
    save("acorn", file)  # as on another machine
    board = run_cell(file=file)
    assert (board.offer, board.pictures()) == (None, [GLIDER.cells])
    board.ask("clear")
    assert run_cell(file=file).offer["what"] == "7 cells"


def test_a_click_leaves_the_draft_that_is_on_offer(run_cell):
    run_cell().draw(GLIDER)
    clicked = run_cell().draw([(0, 0)])
    assert clicked.offer["what"] == "5 cells"
    assert run_cell().pictures() == [{(0, 0)}, GLIDER.cells]
    assert clicked.restore(clicked.offer) == GLIDER
    assert run_cell().offer["what"] == "5 cells"


def test_what_a_file_held_at_first_becomes_a_draft(run_cell, tmp_path):
    save(GLIDER, tmp_path / "mine.rle")
    run_cell(file=tmp_path / "mine.rle").ask("clear")
    assert run_cell(file=tmp_path / "mine.rle").pictures() == [GLIDER.cells]


def test_drafts_follow_a_cell_that_is_edited_renamed_and_moved(run_cell, tmp_path, monkeypatch):
    monkeypatch.setenv("JPY_SESSION_NAME", "Untitled.ipynb")
    run_cell().draw(GLIDER)
    monkeypatch.setenv("JPY_SESSION_NAME", "Mine.ipynb")
    monkeypatch.chdir(tmp_path)
    assert run_cell(source="board = explore()").offer["what"] == "5 cells"


@pytest.mark.parametrize("cell", [None, "cell-7"])
def test_a_cell_without_an_id_of_its_own_is_known_by_its_text(run_cell, cell):
    run_cell(cell=cell).draw(GLIDER)
    assert run_cell(cell=cell).offer
    other = run_cell(cell=cell, source="explore(fps=2)")
    assert (other.offer, other.pictures(this_board=False)) == (None, [GLIDER.cells])


def test_a_draft_brings_back_every_panel(tmp_path):
    starts = [GLIDER.with_rule("B3/S23:T12,12"), pattern("block")]
    drafts.Drafts(tmp_path, "single", 1).keep([GLIDER])
    drafts.Drafts(tmp_path, "pair", 2).keep(starts)
    kept = drafts.Drafts(tmp_path, "pair", 2)
    [card] = kept.cards()
    assert (card["what"], card["rules"]) == ("5 cells and 4 cells", ["B3/S23:T12,12"])
    assert kept.read(card["draft"]) == starts


def test_a_busy_board_pushes_out_only_its_own_oldest(tmp_path, monkeypatch):
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 4)

    def kept(board):
        own = drafts.Drafts(tmp_path, board, 1)
        return [start.bbox.x for draft, [start] in own.listed() if draft.board == own.board]

    for x, board in enumerate("abbbbb"):
        drafts.Drafts(tmp_path, board, 1).keep([Pattern([(x, 0)])])
    assert (kept("a"), kept("b")) == ([0], [5, 4, 3])
    drafts.Drafts(tmp_path, "c", 1).keep([Pattern([(6, 0)])])
    assert (kept("a"), kept("b"), kept("c")) == ([0], [5, 4], [6])


def test_a_draft_of_release_2_0_opens_whole(run_cell, tmp_path):
    """tests/test_saved.py has those of 2.1."""
    shutil.copytree(DATA / "saved/v2.0/lifekit-drafts", tmp_path / "lifekit-drafts")
    board = run_cell()
    # That release knew a board by its notebook's folder, so its drafts count as another board's.
    [card] = board.cards(this_board=False)
    assert board.restore(card) == GLIDER.shift(-4, 2).with_rule("B36/S23:T12,12")
    pair = drafts.Drafts(tmp_path / "lifekit-drafts", "any", 2)
    assert [starts for _, starts in pair.listed()] == [[GLIDER.shift(10**20, 0), pattern("block")]]


def test_a_damaged_draft_is_not_listed(run_cell, tmp_path):
    (tmp_path / "lifekit-drafts").mkdir()
    (tmp_path / "lifekit-drafts" / f"{'cd' * 12}_1-0.mc").write_text("damaged")
    board = run_cell()
    assert not board.cards(this_board=False)
    assert "no longer kept" in board.ask("restore", draft=f"{'cd' * 12}_1")["error"]


def test_drafts_that_cant_be_written_are_reported_and_last_as_long_as_the_board(run_cell, tmp_path):
    (tmp_path / "lifekit-drafts").write_text("in the way")
    board = run_cell().draw(GLIDER)
    assert "only until this cell is run again" in board.saving["problem"]
    assert "lifekit-drafts" in board.saving["problem"]
    board.ask("clear")
    [card] = board.cards()
    (tmp_path / "lifekit-drafts").unlink()
    assert board.restore(card) == GLIDER
    assert (board.saving["problem"], run_cell().offer["what"]) == (None, "5 cells")


@pytest.mark.parametrize("answer", [lambda p: p, lambda p: p.cells])
def test_a_correct_answer_that_was_reached_by_playing_becomes_the_file(run_cell, tmp_path, answer):
    file = tmp_path / "mine.rle"
    board = run_cell(file=file).draw(GLIDER)
    assert not keep_answer(answer(board.explorer.pattern))
    board.ask("seek", steps=4)
    assert not keep_answer(answer(GLIDER.shift(1, 1)))  # the same cells, but not from the board
    assert not check(lambda _: False, answer(board.explorer.pattern))
    assert load(file) == GLIDER
    assert "Generation 4 is now the drawing" in repr(check(bool, answer(board.explorer.pattern)))
    again = run_cell(file=file)
    assert again.explorer.pattern == GLIDER.shift(1, 1)
    assert again.restore(again.cards()[-1]) == GLIDER


def test_a_correct_drawing_stays_a_draft_when_it_is_added_to(run_cell):
    board = run_cell().draw(GLIDER)
    keep_answer(board.explorer.pattern)
    assert [len(picture) for picture in board.draw([(9, 9)]).pictures()] == [6, 5]


def test_a_board_whose_function_is_broken_is_no_obstacle_to_a_correct_answer():
    board = Board(explore(GLIDER, using=lambda cells: 1 / 0))
    assert "ZeroDivisionError" in board.ask("seek", steps=1)["error"]
    assert not keep_answer(GLIDER)


def test_an_answer_that_code_reached_leaves_the_file_so_that_it_is_reached_again(tmp_path):
    save(GLIDER, tmp_path / "mine.rle")
    board = explore(file=tmp_path / "mine.rle")
    board.generation = 4
    assert not keep_answer(board.pattern)
    assert load(tmp_path / "mine.rle") == GLIDER


def test_the_picture_of_a_big_draft_is_small(run_cell):
    board = run_cell(soup(200, seed=1)).draw([(10**20, 0)])
    [picture] = board.pictures()
    assert 2 <= len(picture) <= 5
    assert max(x for x, _ in picture) in range(24, 50)
