import pytest

from tests.tools import program

# The slowest tests start first, so that no core is left idle while another ends a long one.
SLOWEST = [
    "tests/platforms/test_windows.py",
    "tests/platforms/test_oldest.py",
    "tests/platforms/",
    "tests/test_installation.py",
    "tests/course/",
    "tests/browser/",
]


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: [not item.nodeid.startswith(path) for path in SLOWEST])


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    from tests.browser import lab

    path = program(*lab.CHROMIUM_NAMES)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=lab.CHROMIUM_FLAGS)
