"""Starting cdss and its baselines on loopback."""

import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial

import httpx

WARM_UP_SECONDS = 15


@contextmanager
def _server(*module: str) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    url, quiet = f"http://127.0.0.1:{port}", os.environ | {"GRADIO_ANALYTICS_ENABLED": "False"}
    command = [sys.executable, "-m", *module, str(port)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, env=quiet) as process:
        try:
            with httpx.Client(timeout=60) as client:
                while process.poll() is None:
                    with suppress(httpx.TransportError):
                        client.get(url).raise_for_status()
                        break
                    time.sleep(0.02)
            yield url
        finally:
            process.terminate()


cdss_server = partial(_server, "cdss", "serve", "--port")
baseline_server = partial(_server, "benchmarks.interfaces.baselines")
