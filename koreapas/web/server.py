"""The server: the page at /, and the calls for programs under /api."""

import asyncio
import mimetypes
import os
import re
import secrets
import socket
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from koreapas.assistants.planner import Planner
from koreapas.errors import KoreapasError
from koreapas.loading.model import Model
from koreapas.web.guard import Guard, is_loopback, refusal
from koreapas.web.page import page_routes
from koreapas.web.routes import api_routes
from koreapas.web.workers import Workers
from koreapas.web.workspaces import Workspaces

MIN_TOKEN_LENGTH = 16
SWEEP_SECONDS = 60  # between two searches for expired uploads
STATIC = Path(__file__).with_name("static")


def create_app(
    model: Model, max_upload: int, token: str | None, planner: Planner | None = None, workers: Workers | None = None
) -> FastAPI:
    workspaces = Workspaces(model, planner)
    working = threading.Lock()  # the model and the typed tables keep what they have worked out

    async def sweep() -> None:
        while True:
            await asyncio.sleep(SWEEP_SECONDS)
            workspaces.expire()

    @asynccontextmanager
    async def sweeping(_: FastAPI) -> AsyncIterator[None]:
        task = asyncio.create_task(sweep())
        yield
        task.cancel()
        if workers:
            workers.close()

    # FastAPI's pages for the description would load scripts from other sites.
    app = FastAPI(title="KOreaPAS", version=version("koreapas"), docs_url=None, redoc_url=None, lifespan=sweeping)
    app.middleware("http")(Guard(max_upload, token))
    for kind in (KoreapasError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _failure)
    app.include_router(api_routes(model, planner, working, workers))
    app.include_router(page_routes(workspaces, working))
    app.add_api_route("/", lambda: FileResponse(STATIC / "index.html"), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text, which a browser will not run
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def _failure(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(request, error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        field = next((part for part in first["loc"][1:] if isinstance(part, str)), "the request")
        return refusal(request, 400, f"{field}: {first['msg']}")
    if isinstance(error, KoreapasError):
        return refusal(request, 400, str(error))
    return refusal(request, 500, "the server failed; its terminal shows why")


def run_server(
    model: Model,
    source: str | None,
    host: str,
    port: int,
    max_upload: int,
    planner: Planner | None,
    announce: Callable[[str], None],
) -> None:
    """`source` is what the model was loaded from."""
    token = os.environ.get("KOREAPAS_TOKEN") or (None if is_loopback(host) else secrets.token_urlsafe())
    if token and not re.fullmatch(rf"[\w-]{{{MIN_TOKEN_LENGTH},}}", token, re.ASCII):
        raise KoreapasError(f"KOREAPAS_TOKEN must have at least {MIN_TOKEN_LENGTH} letters, digits, - or _")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise KoreapasError(f"cannot listen on {host}:{port} ({error.strerror}); choose another --port") from error
    with listener:
        workers = None if model.blueprint.system.has_encoder else Workers(source)  # an encoder uses all cores itself
        app = create_app(model, max_upload, token, planner, workers)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        announce(f"{address}/?token={token}" if token else address)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
