"""Playing, stepping, scrubbing and jumping, and the curve."""

import pytest
from playwright.sync_api import expect

from lifekit import step
from tests.browser.screen import Screen
from tests.tools import cells_of

pytestmark = pytest.mark.slow


def test_playing_shows_every_generation_and_goes_on_past_the_slider(explorer, notebook):
    screen = explorer('e = explore("r-pentomino", 20, fps=60)')
    screen.shows(0, 5)
    screen.record()
    screen.play_past(69)
    seen = screen.recorded()
    assert seen == list(range(1, seen[-1] + 1))
    assert notebook.value("e.generation") == seen[-1]
    assert int(screen.slider("Generation").input_value()) == seen[-1]
    screen.press("Reset")
    screen.shows(0, 5)
    expect(screen.slider("Generation")).to_have_attribute("max", "20")


def test_the_numbers_on_screen_belong_together_at_full_speed(explorer):
    screen = explorer('explore("r-pentomino", fps=60)')
    numbers = """(root) => [
        root.querySelector(".lk-generation input").value,
        root.querySelector(".lk-population b").textContent,
    ].map((text) => Number(text.replaceAll(",", "")))"""
    screen.press("Play")
    seen = set()
    screen.window.wait_until(
        lambda: seen.add(tuple(screen.root.evaluate(numbers))) or len(seen) == 10, "ten are seen"
    )
    screen.press("Pause")
    screen.settle()
    last = tuple(screen.root.evaluate(numbers))
    screen.shows(*last)
    cells, populations = cells_of("b2o$2o$bo!"), []
    while len(populations) <= last[0]:
        populations.append(len(cells))
        cells = step(cells)
    assert seen <= set(enumerate(populations))


def test_steps_slider_curve_and_python_all_move_the_generation(explorer, notebook):
    screen = explorer('e = explore("r-pentomino", 1200)')
    screen.press(*["Step forward"] * 5, "Step back")
    screen.shows(4)
    screen.slide("Generation", 1.1)
    screen.shows(1200, 116)
    expect(screen.root).to_contain_text("549 × 573")
    expect(screen.root).to_contain_text("peak 319")
    screen.field("Population and box size").click()
    screen.settle()
    assert abs(screen.generation - 600) <= 2
    notebook.run("e.generation = 821")
    screen.shows(821, 319)


def test_the_curve_shows_only_what_has_been_seen(explorer):
    screen = explorer('explore("r-pentomino", 1200)')

    def drawn_share():
        screen.settle()
        script = """(canvas) => {
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const farther = (most, byte, i) => (byte ? Math.max(most, (i / 4) % width) : most);
            return data.reduce(farther, 0) / width;
        }"""
        return round(screen.field("Population and box size").evaluate(script), 1)

    assert drawn_share() == 0
    expect(screen.root).not_to_contain_text("peak")
    for generation in "600", "100":
        screen.type("Go to generation", generation)
        assert drawn_share() == 0.5
    screen.press("Reset")
    assert drawn_share() == 0


def test_a_typed_generation_is_reached_exactly(explorer, notebook):
    screen = explorer('e = explore("gosper glider gun")')
    screen.type("Go to generation", "1000000")
    screen.shows(10**6, 166713)
    screen.type("Go to generation", "2.5")
    expect(screen.alert).to_contain_text("whole number")
    screen.type("Go to generation", "10^30")
    screen.shows(10**30, 166666666666666666666666666713)
    screen.press("Step back")
    screen.shows(10**30 - 1)
    expect(screen.field("Go to generation")).to_have_value("10³⁰ − 1")
    assert notebook.value("e.generation") == 10**30 - 1


@pytest.mark.parametrize("text", ["1,500,000", "1.5e6", "15E5", " 1 500 000 ", "1_500_000"])
def test_a_generation_can_be_typed_in_the_usual_ways(explorer, text):
    screen = explorer('explore("glider")')
    screen.type("Go to generation", text)
    screen.shows(1_500_000, 5)


def test_a_hopeless_jump_can_be_stopped_and_leaves_the_kernel_free(explorer, notebook):
    screen = explorer('e = explore(soup(300, seed=1, rule="B34/S34:T300,300"))')
    screen.type("Go to generation", "1e18")
    screen.passes(0)
    assert notebook.value("6 * 7") == 42
    screen.press("Stop")
    screen.settle()
    expect(screen.button("Play")).to_be_visible()
    assert notebook.value("e.generation") == screen.generation < 10**18


def test_past_the_screens_rate_the_stride_is_shown_and_kept(explorer):
    screen = explorer('explore("glider", fps=600)')
    expect(screen.root).to_contain_text("10 generations a frame")
    screen.record()
    screen.play_past(200)
    seen = screen.recorded()
    assert seen == list(range(10, seen[-1] + 1, 10))
    screen.slide("Speed", -0.1)
    expect(screen.slider("Speed")).to_have_attribute("aria-valuetext", "1/s")
    expect(screen.root).not_to_contain_text("a frame")


def test_chosen_generations_are_the_steps(explorer):
    screen = explorer('explore("r-pentomino", [69, 821, 1103])')
    for generation, population in (69, 52), (821, 319), (1103, 116):
        screen.shows(generation, population)
        screen.press("Step forward")
    screen.shows(1103 + 282, 116)


def test_nothing_is_sent_when_paused_or_after_the_cell_runs_again(explorer, notebook):
    def is_silent(screen):
        screen.settle()
        notebook.value("0")  # Whatever the kernel still had to say comes before this reply.
        before = notebook.messages
        notebook.let_frames_pass(60)
        return notebook.messages == before > 0

    screen = explorer('explore("pulsar", fps=60)')
    screen.play_past(5)
    assert is_silent(screen)
    screen.press("Play")
    screen.passes(screen.generation)
    assert is_silent(Screen(notebook, notebook.run_again(-1)))


def test_after_a_drag_of_the_slider_the_arrows_still_change_the_speed(explorer):
    screen = explorer('explore("glider", 100)')
    screen.slide("Generation", 0.5)
    expect(screen.root).to_be_focused()
    screen.page.keyboard.press("ArrowUp")
    expect(screen.slider("Speed")).to_have_attribute("aria-valuetext", "15/s")
    screen.shows(50)
    expect(screen.page.locator(".lk-still")).to_contain_text("Generation 50.")
