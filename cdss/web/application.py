"""The API, the routes and the Gradio page as one guarded application."""

from importlib.resources import files
from typing import Any

import gradio as gr
from fastapi import FastAPI
from starlette.types import ASGIApp

from cdss.reports.rendering import render
from cdss.tables.limits import MAX_FILE_BYTES
from cdss.version import __version__
from cdss.web.answers import answer_routes
from cdss.web.api import add_api
from cdss.web.guard import Guard
from cdss.web.page import build_page
from cdss.web.routes import page_routes
from cdss.web.services import Services
from cdss.web.settings import Settings
from cdss.web.theme import theme

# Gradio keeps a session's last values in memory until this many newer sessions push them out.
_SESSIONS_KEPT = 200


def build_application(settings: Settings, services: Services) -> ASGIApp:
    app = FastAPI(title="cdss", version=__version__, docs_url=None, redoc_url=None)
    add_api(app, services)
    app.include_router(page_routes(services))
    app.include_router(answer_routes(services))
    page = build_page(services)
    page.state_session_capacity = _SESSIONS_KEPT
    _refuse_unreadable_calls(page)
    static = files("cdss.web") / "static"
    gr.mount_gradio_app(
        app,
        page,
        path="/",
        run_history=False,
        enable_monitoring=False,
        show_error=False,
        max_file_size=MAX_FILE_BYTES,
        footer_links=[],
        ssr_mode=False,
        mcp_server=False,
        pwa=False,
        theme=theme(),
        head=f"<style>{render('content.css')}{(static / 'app.css').read_text('utf-8')}</style>"
        f"<script>{(static / 'app.js').read_text('utf-8')}</script>",
    )
    return Guard(app, settings, services.access, services.files)


def _refuse_unreadable_calls(page: gr.Blocks) -> None:
    """Gradio's own refusal of a call's inputs quotes them, in a toast that renders markup."""
    preprocess = page.preprocess_data

    async def preprocess_or_refuse(*arguments: Any, **options: Any) -> Any:
        try:
            return await preprocess(*arguments, **options)
        except Exception:
            raise gr.Error("This page is out of date. Reload it.", print_exception=False) from None

    page.preprocess_data = preprocess_or_refuse  # type: ignore[method-assign]
