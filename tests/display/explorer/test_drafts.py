"""An earlier drawing can be had back, whatever was done to the board afterward."""

from types import SimpleNamespace

import pytest

from lifekit import Pattern, explore, load, pattern, save, soup
from lifekit._display import jupyter
from lifekit._display.explorer.connection import notebook
from lifekit._display.explorer.drawing import drafts
from tests.display.explorer.test_requests import Browser

GLIDER = pattern("glider")
CELL_ID = "0b9a1c52-7d0e-4a39-9c0c-3f4f1f3b2a11"


@pytest.fixture
def run_cell(tmp_path, monkeypatch):
    """Runs a cell that makes an explorer, as far as its drafts can tell."""
    monkeypatch.setattr(notebook, "kernel_shell", lambda: True)

    def run_cell(*arguments, cell=CELL_ID, source="explore()", **options):
        shell = SimpleNamespace(
            parent_header={"header": {"msg_id": object()}, "metadata": {"cellId": cell}},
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
    def offer(self):
        return self.explorer._responder.snapshot()["shared"]["saving"]["offer"]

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


def test_strokes_that_add_make_one_draft_and_strokes_that_erase_another(run_cell):
    row = {(x, 0) for x in range(9)}
    board = run_cell().draw(row).draw([(6, 0), (7, 0), (8, 0)], alive=False)
    assert [card["what"] for card in board.cards()] == ["6 cells", "9 cells"]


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
    monkeypatch.setattr(drafts, "MAX_BOARD_DRAFTS", 3)
    monkeypatch.setattr(drafts, "MAX_DRAFTS", 4)

    def kept(board):
        own = drafts.Drafts(tmp_path, board, 1)
        return [start.bbox.x for draft, [start] in own.listed() if draft.board == own.board]

    for x, board in enumerate("abbbbb"):
        drafts.Drafts(tmp_path, board, 1).keep([Pattern([(x, 0)])])
    assert (kept("a"), kept("b")) == ([0], [5, 4, 3])
    drafts.Drafts(tmp_path, "c", 1).keep([Pattern([(6, 0)])])
    assert (kept("a"), kept("b"), kept("c")) == ([0], [5, 4], [6])


def test_an_earlier_releases_draft_is_listed_and_a_damaged_one_is_not(run_cell, tmp_path):
    folder = tmp_path / "lifekit-drafts"
    folder.mkdir()
    save(GLIDER, folder / f"{'ab' * 12}-0.mc")
    (folder / f"{'cd' * 12}_1-0.mc").write_text("damaged")
    board = run_cell()
    [card] = board.cards(this_board=False)
    assert board.restore(card) == GLIDER
    assert "no longer kept" in board.ask("restore", draft=f"{'cd' * 12}_1")["error"]


def test_without_a_folder_drafts_last_as_long_as_the_board(run_cell, tmp_path):
    (tmp_path / "lifekit-drafts").write_text("in the way")
    board = run_cell().draw(GLIDER)
    assert "error" not in board.ask("clear")
    assert board.restore(board.cards()[0]) == GLIDER


def test_the_picture_of_a_big_draft_is_small(run_cell):
    board = run_cell(soup(200, seed=1)).draw([(10**20, 0)])
    [picture] = board.pictures()
    assert 2 <= len(picture) <= 5
    assert max(x for x, _ in picture) in range(24, 50)
