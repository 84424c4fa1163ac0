"""A new kernel that runs code, and tells only whether it raised an error."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty

from jupyter_client.blocking.client import BlockingKernelClient
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

_PATIENCE = 120  # seconds for lifekit's own code, since an import can be slow on a busy machine


class KernelLost(Exception):
    """Some code has ended the kernel, or has taken too long."""


class Kernel:
    def __init__(self, manager: KernelManager, client: BlockingKernelClient) -> None:
        self._manager = manager
        self._client = client

    def run(self, code: str, seconds: float = _PATIENCE) -> str | None:
        """Run some code, and return its error if it has one."""
        deadline = time.monotonic() + seconds
        request = self._client.execute(code, allow_stdin=False, stop_on_error=False)
        while time.monotonic() < deadline and self._manager.is_alive():
            with suppress(Empty):
                reply = self._client.get_shell_msg(timeout=0.1)
                if reply["parent_header"].get("msg_id") == request:
                    content = reply["content"]
                    failed = content["status"] != "ok"
                    return f"{content.get('ename')}: {content.get('evalue')}" if failed else None
        raise KernelLost


@contextmanager
def new_kernel(folder: Path, ipython_folder: Path) -> Iterator[Kernel]:
    # With no folders to search, the kernel is this Python, whichever one a notebook asks for.
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    with ExitStack() as cleanup:
        cleanup.callback(manager.shutdown_kernel, now=True)
        manager.start_kernel(
            cwd=folder,
            # The teacher's own IPython folder holds her drafts, and has no use for a student's.
            env=os.environ | {"IPYTHONDIR": str(ipython_folder), "MPLBACKEND": "agg"},
            # Nobody sees a cell's value, and a film would take long to draw.
            extra_arguments=["--InteractiveShell.ast_node_interactivity=none"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        client = manager.blocking_client()
        cleanup.callback(client.stop_channels)
        client.start_channels()
        client.wait_for_ready(timeout=_PATIENCE)
        yield Kernel(manager, client)
