"""The back end for other systems: each process is a real Jupyter kernel, with no confinement."""

import contextlib
import os
import secrets
import socket
import subprocess
from collections.abc import Iterator
from typing import Any

import psutil

from ..course.errors import CourseError
from .launcher import START_SECONDS, Launcher, Started, kill


class Kernels(Launcher):
    @contextlib.contextmanager
    def process(self) -> Iterator[Started]:
        from jupyter_client import KernelManager
        from jupyter_client.kernelspec import KernelSpec

        token = secrets.token_hex(16)
        manager: Any = KernelManager(connection_file=str(self.folder / f"{token}.json"))
        start = self._python("from ipykernel.kernelapp import launch_new_instance as start; start()")
        options = ["-f", "{connection_file}", "--HistoryManager.enabled=False"]
        manager._kernel_spec = KernelSpec(argv=[*start, *options])
        with socket.create_server(("127.0.0.1", 0)) as server:
            quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
            manager.start_kernel(env=self._environment(), cwd=str(self.folder), **quiet)
            client, kernel = manager.client(), psutil.Process(manager.provisioner.pid)
            try:
                client.start_channels(hb=False)
                client.wait_for_ready(START_SECONDS)
                client.execute(
                    f"__import__('importlib').import_module('{__package__}.inside.kernel')"
                    f".main({server.getsockname()[1]}, '{token}')"
                )
                server.settimeout(START_SECONDS)
                with server.accept()[0] as channel:
                    if channel.recv(len(token)).decode() != token:
                        raise CourseError("Another program answered in place of the kernel.")
                    # On Windows a virtual environment's python.exe only starts the real one.
                    yield channel, next(iter(kernel.children()), kernel) if os.name == "nt" else kernel
            finally:
                client.stop_channels()
                kill(kernel, with_children=True)
                manager.shutdown_kernel(now=True)
