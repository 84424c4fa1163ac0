"""The explorer's main paths in Firefox and WebKitGTK. Populations are from known-values.csv."""

from contextlib import closing

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin

from lifekit import explore
from tests.browser import lab
from tests.platforms import webdriver
from tests.platforms.webdriver import OtherScreen
from tests.tools import cells_of

pytestmark = pytest.mark.elsewhere
GLIDER = cells_of("bo$2bo$3o!")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, home = tmp_path_factory.mktemp("notebooks"), tmp_path_factory.mktemp("home")
    with closing(lab.Server(folder, home)) as server:
        yield server


@pytest.fixture(scope="module", params=["firefox", "webkit"])
def driver(request):
    with getattr(webdriver, request.param)() as driver:
        driver.set_window_size(1280, 1100)
        driver.set_script_timeout(lab.TIMEOUT)
        yield driver


@pytest.fixture(scope="module")
def notebook(driver, server):
    return webdriver.Notebook(driver, server)


@pytest.fixture
def explorer(notebook, tmp_path):
    def explorer(code):
        assert not notebook.run(code)
        return OtherScreen(notebook.driver)

    yield explorer
    notebook.driver.save_screenshot(tmp_path / "at the end.png")


def test_it_paints_and_plays_every_generation(explorer, notebook):
    screen = explorer('e = explore("glider", fps=30); e')
    assert screen.drawn((-1, -1, 5, 5)) == GLIDER
    screen.record()
    screen.play_past(20)
    seen = screen.recorded()
    assert seen == list(range(1, seen[-1] + 1))
    assert notebook.run("print(e.generation)") == f"{seen[-1]}\n"


def test_steps_the_field_and_the_slider(explorer):
    screen = explorer('explore("r-pentomino", 1200)')
    screen.press("Step forward")
    screen.shows(1)
    screen.type("Go to generation", "7")
    screen.shows(7)
    screen.type("Go to generation", "821")
    screen.shows(821, 319)
    slider = screen.find('input[type="range"][aria-label="Generation"]')
    to_the_end = slider.rect["width"] // 2
    ActionChains(screen.driver).drag_and_drop_by_offset(slider, to_the_end, 0).perform()
    screen.shows(1200, 116)


def test_the_gun_at_ten_to_the_thirty(explorer):
    screen = explorer('explore("gosper-glider-gun")')
    screen.type("Go to generation", "10^30")
    screen.shows(10**30, 166666666666666666666666666713)


def test_drawing_undoing_and_the_keys(explorer, notebook):
    screen = explorer("board = explore(); board")
    for stroke in [[(1, 0)], [(2, 1)], [(0, 2), (2, 2)], [(-3, -3)]]:
        screen.drag(*stroke)
    screen.shows(0, 6)
    ActionChains(screen.driver).key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    screen.shows(0, 5)
    ActionChains(screen.driver).send_keys(Keys.ARROW_RIGHT * 4).perform()
    screen.shows(4, 5)
    screen.settle()
    assert notebook.run('print(board.pattern == pattern("glider").shift(1, 1))') == "True\n"


def test_zooming_and_panning_far_away(explorer):
    far = 10**30
    screen = explorer(f'explore(pattern("glider").shift({far}, 0))')
    nose, scale = (far + 2, 2), screen.camera[2]
    wheel = ScrollOrigin.from_element(*screen.from_middle(nose))
    ActionChains(screen.driver).scroll_from_origin(wheel, 0, 120).perform()
    lab.wait_until(lambda: screen.camera[2] < scale, "it zooms out")
    screen.settle()
    before = screen.offset(nose)[0]
    screen.drag(nose, (far - 3, 2))
    screen.settle()
    assert screen.offset(nose)[0] == pytest.approx(before - 5 * screen.camera[2], abs=3)
    assert screen.drawn((far - 1, -1, 5, 5)) == {(x + far, y) for x, y in GLIDER}


def test_the_saved_page_plays(notebook, tmp_path):
    driver, home = notebook.driver, notebook.driver.current_window_handle
    explore("glider", 40, fps=60).save(tmp_path / "demo.html")
    driver.switch_to.new_window("window")  # WebKitGTK leaves a new tab hidden.
    try:
        driver.get((tmp_path / "demo.html").as_uri())
        screen = OtherScreen(driver)
        screen.press("Play")
        screen.shows(40, 5)
        screen.settle()
        assert screen.drawn((9, 9, 5, 5)) == {(x + 10, y + 10) for x, y in GLIDER}
    finally:
        driver.close()
        driver.switch_to.window(home)
