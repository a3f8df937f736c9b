"""Starting and stopping the server."""

import os
import signal
import socket
import ssl
import sys
import tempfile
import threading
from collections.abc import Callable
from dataclasses import dataclass

import uvicorn

from cdss.schema.problems import InputError
from cdss.store.store import current_store
from cdss.web.access import FIRST_ACCOUNT, Access
from cdss.web.gradio_import import import_gradio
from cdss.web.preparer import Preparer
from cdss.web.private_files import private_files
from cdss.web.services import Services
from cdss.web.settings import Settings
from cdss.workflows.faults import keep_values_out_of_logs
from cdss.workflows.garbage import collect_as_usual
from cdss.workflows.warm_up import warm_up


@dataclass(frozen=True)
class Announcement:
    """Where the app is, with the secrets of its first account if it had to make one."""

    url: str
    user: str | None = None
    password: str | None = None
    token: str | None = None

    def text(self) -> str:
        lines = [f"cdss is running at {self.url} (Ctrl+C stops it)."]
        if self.password:
            lines += [
                "Nobody has an account, so this one, shown once, lasts until the server stops.",
                f"  Name:      {self.user}",
                f"  Password:  {self.password}",
                f"  API token: {self.token}",
                "`cdss users add` makes lasting accounts.",
            ]
        return "\n".join(lines)


def run(settings: Settings, announce: Callable[[Announcement], object]) -> None:
    """Serve until interrupted. ``announce`` is called once the app is about to answer."""
    _check_certificate(settings)
    # Leaving by an exception, on either signal, is what deletes the private files.
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: sys.exit(0))
    store = current_store()
    with _listen(settings) as listener, private_files() as files:
        # Gradio reads these when it is imported, and spools uploads to the temporary folder.
        os.environ.update(GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=str(files.incoming))
        tempfile.tempdir = str(files.folder)
        access = Access(store.root, required=settings.needs_login)
        services = Services(store, access, files, Preparer(store))
        try:
            if not settings.on_demand:
                services.preparer.start()
            import_gradio()
            from cdss.web.application import build_application

            config = uvicorn.Config(
                build_application(settings, services),
                log_level="warning",
                access_log=False,
                server_header=False,
                ws="none",
                ssl_certfile=settings.certfile,
                ssl_keyfile=settings.keyfile,
                timeout_graceful_shutdown=1,
            )
            collect_as_usual()
            # A thread that loads models would otherwise hold up each step of a request for 5 ms.
            sys.setswitchinterval(0.0005)
            keep_values_out_of_logs()
            first = (FIRST_ACCOUNT, *access.first_secrets) if access.first_secrets else ()
            announce(Announcement(_url(settings, listener.getsockname()[1]), *first))
            warming = threading.Timer(0.5, warm_up, [store])
            warming.daemon = True
            warming.start()
            uvicorn.Server(config).run([listener])
        finally:
            services.preparer.stop()


def _listen(settings: Settings) -> socket.socket:
    """Take the port before anything slow, so that a refusal is quick."""
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {settings.host}, port {settings.port}: "
            f"{os.strerror(error.errno or 0) if (error.errno or 0) > 0 else 'no such address'}. "
            "Stop the program that uses it, or choose another with --port or --host."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _check_certificate(settings: Settings) -> None:
    if settings.certfile or settings.keyfile:
        try:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(settings.certfile or "", settings.keyfile)
        except OSError as error:
            raise InputError(
                f"TLS cannot start: {error.strerror}. Give a PEM certificate with --certfile and "
                "its key with --keyfile."
            ) from None


def _url(settings: Settings, port: int) -> str:
    everywhere = settings.host in ("0.0.0.0", "::", "")
    host = next(iter(settings.allowed_hosts), "localhost") if everywhere else settings.host
    return f"http{'s' * bool(settings.certfile)}://{f'[{host}]' if ':' in host else host}:{port}"
