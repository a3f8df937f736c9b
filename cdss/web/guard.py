"""The one check in front of the pages, Gradio's own endpoints and the JSON API."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlencode

from gradio.data_classes import CancelBody, PredictBody
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cdss.schema.plain import plain
from cdss.schema.problems import InputError
from cdss.tables.limits import MAX_FILE_BYTES, MEGABYTE
from cdss.web.access import COOKIE, Access, Visitor
from cdss.web.private_files import PrivateFiles
from cdss.web.settings import Settings
from cdss.workflows.faults import report_fault

MAX_BODY_BYTES = MEGABYTE
UPLOAD = "/gradio_api/upload"

_OPEN = ("/api/v1/health", "/login")
# Only what the page needs. Gradio's deep links, file routes, proxy and run history stay shut.
_SERVED = re.compile(
    r"/(|answers|login|logout|config|theme\.css|manifest\.json|favicon\.ico|openapi\.json"
    r"|(api/v1|assets|static|svelte|downloads)/.*"
    r"|gradio_api/(run/predict|queue/join|queue/data|cancel|upload|upload_progress|info|app_id"
    r"|heartbeat/[\w-]+))"
)
_PRIVATE_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        b"style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; form-action 'self'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
]
_CACHEABLE = ("/assets/", "/static/", "/svelte/")


class _RefusalError(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.response: Response = problem_response(status, InputError(message))


def problem_response(status: int, error: InputError, **headers: str) -> Response:
    body = json.dumps(plain(error.to_json()))
    return Response(body, status, headers, media_type=JSONResponse.media_type)


class Guard:
    """ASGI middleware. A request that passes has its ``Visitor`` in ``request.state.visitor``."""

    def __init__(
        self, app: ASGIApp, settings: Settings, access: Access, files: PrivateFiles
    ) -> None:
        self._app, self._access, self._files = app, access, files
        self._host_names = settings.host_names

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        if scope["type"] != "http":
            return await send({"type": "websocket.close"})
        started = False

        async def send_privately(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                uncached = [(b"cache-control", b"no-store")] * (
                    not scope["path"].startswith(_CACHEABLE)
                )
                message["headers"] = [*message.get("headers", ()), *_PRIVATE_HEADERS, *uncached]
            await send(message)

        try:
            await self._serve(Request(scope, receive), send_privately)
        except _RefusalError as refusal:
            await refusal.response(scope, receive, send_privately)
        except ClientDisconnect:
            pass
        except Exception as error:
            response = problem_response(500, report_fault(error))
            if not started:
                await response(scope, receive, send_privately)
        return None

    async def _serve(self, request: Request, send: Send) -> None:
        """Refuse a request, or pass it on to the app."""
        path = request.scope["path"]
        self._check_place(request)
        if not _SERVED.fullmatch(path) or "deep_link" in request.query_params:
            raise _RefusalError(404, "There is no such page.")
        visitor = self._visitor(request, path)
        if path == UPLOAD:
            return await self._serve_upload(request, visitor, send)
        body = await _limited_body(request)
        if visitor and path.startswith("/gradio_api/"):
            body = self._screen_gradio_call(request, body, visitor)
        pending = [{"type": "http.request", "body": body, "more_body": False}]

        async def replay() -> Message:
            return pending.pop() if pending else await request.receive()

        return await self._app(request.scope, replay, send)

    def _check_place(self, request: Request) -> None:
        host = request.headers.get("host", "").lower()
        if re.sub(r"^\[|\]?(:\d+)?$", "", host) not in self._host_names:
            raise _RefusalError(400, "This host name is not allowed. See --allowed-host.")
        origin = request.headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            raise _RefusalError(403, "Requests from other sites are refused.")
        if not self._access.required and {"x-forwarded-for", "forwarded"} & set(request.headers):
            raise _RefusalError(403, "Behind a proxy, start the server with --allowed-host.")

    def _visitor(self, request: Request, path: str) -> Visitor | None:
        kind, _, token = request.headers.get("authorization", "").partition(" ")
        token = token if kind.lower() == "bearer" else ""
        try:
            visitor = self._access.visitor(cookie=request.cookies.get(COOKIE, ""), token=token)
        except InputError:
            unreadable = "The accounts cannot be read. On the server, `cdss users list` says why."
            raise _RefusalError(503, unreadable) from None
        if visitor is None and path not in _OPEN:
            refusal = _RefusalError(401, "Sign in, or send 'Authorization: Bearer TOKEN'.")
            refusal.response.headers["www-authenticate"] = "Bearer"
            if path == "/":
                refusal.response = RedirectResponse("login", 303)
            raise refusal
        request.state.visitor = visitor
        return visitor

    async def _serve_upload(self, request: Request, visitor: Visitor | None, send: Send) -> None:
        if not (visitor and visitor.is_researcher):
            raise _RefusalError(403, "Only researchers can upload.")
        length = request.headers.get("content-length", "")
        if not length.isdecimal() or int(length) > MAX_FILE_BYTES + MEGABYTE:
            raise _RefusalError(413, f"An upload may have {MAX_FILE_BYTES // MEGABYTE} MB at most.")

        async def note_owner(message: Message) -> None:
            # Gradio answers with the list of paths at which it has put the files.
            if (body := message.get("body", b"")).startswith(b"["):
                for path in json.loads(body):
                    self._files.note_upload(path, visitor.name)
            await send(message)

        await self._app(request.scope, request.receive, note_owner)

    def _screen_gradio_call(self, request: Request, body: bytes, visitor: Visitor) -> bytes:
        """Keep each user to their own uploads and Gradio sessions, and refuse any other file.

        Gradio trusts whoever names a session. Hashed with the user's name and role, a session's
        name is worthless to anybody else.
        """

        def own(session: object) -> str:
            owned = json.dumps([visitor.name, visitor.role, session])
            return hashlib.sha256(owned.encode()).hexdigest()[:32]

        scope = request.scope
        if session := request.query_params.get("session_hash"):
            scope["query_string"] = urlencode({"session_hash": own(session)}).encode()
        route, _, session = scope["path"].rpartition("/")
        if route == "/gradio_api/heartbeat":
            scope["path"] = f"{route}/{own(session)}"
        if not body:
            return body
        try:
            call = json.loads(body)
            foreign = not all(self._files.is_upload(p, visitor.name) for p in _file_paths(call))
            call["session_hash"] = own(call["session_hash"])
            # Gradio's own refusal of a malformed call would quote it.
            (CancelBody if scope["path"].endswith("cancel") else PredictBody).model_validate(call)
        except (ValueError, TypeError, KeyError, RecursionError):
            raise _RefusalError(400, "This is not a request of the page.") from None
        if foreign:
            raise _RefusalError(400, "A file must be uploaded. Paths and URLs are refused.")
        return json.dumps(call).encode()


async def _limited_body(request: Request) -> bytes:
    body = b""
    async for piece in request.stream():
        body += piece
        if len(body) > MAX_BODY_BYTES:
            raise _RefusalError(413, f"A request may have {MAX_BODY_BYTES // MEGABYTE} MB at most.")
    return body


def _file_paths(value: Any) -> Iterator[object]:
    if isinstance(value, dict):
        if "path" in value:
            yield value["path"]
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _file_paths(item)
