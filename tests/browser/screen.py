"""An explorer as its user meets it: by the names of its controls, and by what its canvas shows."""

import base64
import io
import re

from PIL import Image
from playwright.sync_api import expect

from lifekit._display import colors
from tests.browser import lab

UNIT = 1024  # of a camera's position, in a cell


class Screen:
    def __init__(self, window, within=None, panel=0, settle=True):
        self.window, self.page = window, window.page
        self.root = (within or self.page).locator(".lk-explorer")
        self.canvas = self.root.get_by_role("img").nth(panel)
        self.alert = self.root.get_by_role("alert")
        self.reason = self.root.locator(".lk-reason").nth(panel)
        if settle:
            self.settle()

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    def field(self, name):
        return self.root.get_by_label(name, exact=True)

    def slider(self, name):
        return self.root.get_by_role("slider", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def type(self, name, text):
        self.field(name).fill(text)
        self.field(name).press("Enter")

    def settle(self):
        """Wait until nothing is on its way and the camera is at rest."""
        expect(self.canvas).to_have_attribute("data-camera", re.compile("."))
        self.root.evaluate(
            """async (root, timeout) => {
                const deadline = performance.now() + 1000 * timeout;
                const cameras = () => [...root.querySelectorAll("[data-camera]")]
                    .map((canvas) => canvas.dataset.camera).join();
                for (let still = 0, before; still < 3; await new Promise(requestAnimationFrame)) {
                    still = root.dataset.state === "idle" && cameras() === before ? still + 1 : 0;
                    before = cameras();
                    if (performance.now() > deadline) throw new Error(root.dataset.state);
                }
            }""",
            lab.TIMEOUT,
        )

    # Time

    @property
    def generation(self):
        return int(re.search(r"Generation (\d+)", self.canvas.get_attribute("aria-label"))[1])

    def shows(self, generation, population=r"\d+"):
        label = re.compile(f"Generation {generation}, population {population}$")
        expect(self.canvas).to_have_attribute("aria-label", label)

    def passes(self, generation):
        self.window.wait_until(lambda: self.generation > generation, f"it passes {generation}")

    def play_past(self, generation):
        self.press("Play")
        self.passes(generation)
        self.press("Pause")
        self.settle()

    def slide(self, name, share):
        """Press on a slider, and drag its handle to that share of its track."""
        self.slider(name).hover()
        box = self.slider(name).bounding_box()
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=4)
        self.page.mouse.up()

    def record(self):
        """Note the label and the camera of every frame from now on."""
        self.canvas.evaluate(
            """(canvas) => {
                canvas.seen = [];
                new MutationObserver(() => canvas.seen.push({
                    generation: Number(/Generation (\\d+)/.exec(canvas.ariaLabel)[1]),
                    camera: canvas.dataset.camera,
                    time: performance.now(),
                })).observe(canvas, { attributeFilter: ["aria-label"] });
            }"""
        )

    def recorded(self, what="generation"):
        """Return what `record` noted, once for each generation."""
        seen = self.canvas.evaluate("(canvas) => canvas.seen")
        before = [None, *(frame["generation"] for frame in seen)]
        return [f[what] for f, last in zip(seen, before, strict=False) if f["generation"] != last]

    # Space

    @property
    def camera(self):
        x, y, scale = self.canvas.get_attribute("data-camera").split()
        return int(x), int(y), float(scale)

    def offset(self, cell):
        """Return the middle of a cell, in pixels from the canvas's corner."""
        (x, y, scale), box = self.camera, self.canvas.bounding_box()
        return (
            ((cell[0] * UNIT - x) / UNIT + 0.5) * scale + box["width"] / 2,
            ((cell[1] * UNIT - y) / UNIT + 0.5) * scale + box["height"] / 2,
        )

    def sees(self, cell):
        (x, y), box = self.offset(cell), self.canvas.bounding_box()
        return 0 <= x <= box["width"] and 0 <= y <= box["height"]

    def point(self, cell):
        self.canvas.scroll_into_view_if_needed()
        (x, y), box = self.offset(cell), self.canvas.bounding_box()
        self.page.mouse.move(box["x"] + x, box["y"] + y)

    def drag(self, *cells):
        """Press on the first cell, jump to each of the others, and let go."""
        self.point(cells[0])
        self.page.mouse.down()
        for cell in cells[1:]:
            self.point(cell)
        self.page.mouse.up()

    def colors(self, cells, corner=0.0):
        """Return the color drawn at each cell: in its middle, or that far toward its left edge."""
        data = self.canvas.evaluate("(canvas) => canvas.toDataURL()").partition(",")[2]
        picture = Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB")
        (x, y), scale = self.offset(cells[0]), self.camera[2]
        return {
            (cx, cy): "#{:02x}{:02x}{:02x}".format(
                *picture.getpixel(
                    (x + (cx - cells[0][0] - corner / 2) * scale, y + (cy - cells[0][1]) * scale)
                )
            )
            for cx, cy in cells
        }

    def drawn(self, box):
        """Return the cells of a box that are painted as alive, in the light theme."""
        x, y, width, height = box
        cells = [(x + i, y + j) for i in range(width) for j in range(height)]
        return {cell for cell, color in self.colors(cells).items() if color == colors.LIGHT.live}


def opened(window, explorer, folder):
    """Save an explorer as a page, and open that."""
    explorer.save(folder / "demo.html")
    window.page.goto((folder / "demo.html").as_uri())
    return Screen(window)
