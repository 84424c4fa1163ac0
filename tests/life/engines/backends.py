"""Fixtures that hold lifekit to one backend of engines."""

import pytest

from lifekit._life.engines import backends


@pytest.fixture(scope="session")
def compiled():
    if problem := backends.problem():
        # The portable backend would hide a kernel's fault.
        assert "isn't installed" in problem or "NUMBA_DISABLE_JIT" in problem
        pytest.skip(problem)


@pytest.fixture(scope="module", params=["compiled", "portable"])
def backend(request):
    if request.param == "compiled":
        request.getfixturevalue("compiled")
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "portable":
            patch.setattr(backends, "_final", backends.PORTABLE)
        yield request.param
