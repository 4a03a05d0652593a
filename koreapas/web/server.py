"""The server: the page at /, and the same call at POST /api/ask."""

import ipaddress
import os
import re
import shutil
import socket
import tempfile
from collections.abc import Awaitable, Callable
from pathlib import Path, PurePath
from typing import Annotated, Any

import gradio as gr
import uvicorn
from fastapi import FastAPI, Form, Request, Response, UploadFile
from fastapi.responses import JSONResponse

from koreapas.errors import KoreapasError
from koreapas.inference.model import Model
from koreapas.web.page import build_page
from koreapas.web.uploads import read_upload

MAX_QUESTIONS = 100  # in one call
FORM_BYTES = 1 << 18  # allowed in a request beside its file

# The browser fetches nothing from anywhere else, whatever Gradio's own page asks for.
_CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'"
_FONTS: Any = [gr.themes.Font(name) for name in ("system-ui", "Malgun Gothic", "sans-serif")]


def _refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def create_app(model: Model, max_upload: int, loopback_only: bool = True) -> FastAPI:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    app = FastAPI(docs_url=None, redoc_url=None)  # both would load scripts from other sites

    @app.middleware("http")
    async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
        # Another site could otherwise point its own name at 127.0.0.1 and read the answers.
        if loopback_only and not _is_loopback(request.url.hostname):
            return _refusal(403, "this server answers only at localhost; start it with --host to share it")
        if "transfer-encoding" in request.headers:
            return _refusal(411, "send the request with a Content-Length")
        if int(request.headers.get("content-length", 0)) > max_upload + FORM_BYTES:
            return _refusal(413, f"the file is larger than the limit of {max_upload >> 20} MiB; see --max-upload")
        response = await proceed(request)
        response.headers["Content-Security-Policy"] = _CONTENT_POLICY
        return response

    @app.post("/api/ask")
    def ask(
        file: UploadFile,
        question: Annotated[list[str], Form(max_length=MAX_QUESTIONS)],
        decline: Annotated[bool, Form()] = True,
        sheet: Annotated[str | None, Form()] = None,
        table: Annotated[int | None, Form()] = None,
        header_rows: Annotated[int | None, Form()] = None,
        conversation: Annotated[bool, Form()] = False,
    ) -> Response:
        """The JSON of `koreapas ask --json`."""
        name = PurePath(file.filename or "upload").name
        suffix = re.search(r"\.\w{1,10}$", name)
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"upload{suffix[0] if suffix else ''}")
                with path.open("wb") as stream:
                    shutil.copyfileobj(file.file, stream)
                tables = read_upload(path, name, sheet=sheet, table=table, header_rows=header_rows)
            if conversation:
                answers = [*map(model.conversation(tables, decline=decline).ask, question)]
            else:
                answers = model.ask_all(tables, question, decline=decline)
            return JSONResponse([answer.to_dict() for answer in answers])
        except KoreapasError as error:
            return _refusal(400, str(error))

    theme = gr.themes.Default(font=_FONTS, font_mono=[gr.themes.Font("monospace")])
    return gr.mount_gradio_app(
        app, build_page(model), "/", max_file_size=max_upload, theme=theme, footer_links=[], ssr_mode=False
    )


def run_server(model: Model, host: str, port: int, max_upload: int) -> None:
    app = create_app(model, max_upload, loopback_only=_is_loopback(host))
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise KoreapasError(f"cannot listen on {host}:{port} ({error.strerror}); choose another --port") from error
    print(f"Open http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
