"""The server: the page at /, and the same call at POST /api/ask."""

import os
import re
import secrets
import socket
import tempfile
from pathlib import Path
from typing import Annotated, Any

import gradio as gr
import uvicorn
from fastapi import FastAPI, Form, Response, UploadFile
from fastapi.responses import JSONResponse

from koreapas.atomic import scratch_folder
from koreapas.errors import KoreapasError
from koreapas.loading.model import Model
from koreapas.web.guard import Guard, is_loopback, refusal
from koreapas.web.page import STYLE, build_page
from koreapas.web.uploads import Upload, tables_of_uploads

MAX_QUESTIONS = 100  # in one call
MIN_TOKEN_LENGTH = 16

_FONTS: Any = [gr.themes.Font(name) for name in ("system-ui", "Malgun Gothic", "sans-serif")]


def create_app(model: Model, max_upload: int, token: str | None) -> FastAPI:
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    app = FastAPI(docs_url=None, redoc_url=None)  # both would load scripts from other sites
    app.middleware("http")(Guard(max_upload, token))

    @app.post("/api/ask")
    def ask(
        file: list[UploadFile],
        question: Annotated[list[str], Form(max_length=MAX_QUESTIONS)],
        decline: Annotated[bool, Form()] = True,
        sheet: Annotated[str | None, Form()] = None,
        table: Annotated[int | None, Form()] = None,
        header_rows: Annotated[int | None, Form()] = None,
        date_order: Annotated[str | None, Form()] = None,
        conversation: Annotated[bool, Form()] = False,
    ) -> Response:
        """The JSON of `koreapas ask --json`."""
        uploads = [Upload(one.filename or "upload", one.file.read()) for one in file]
        try:
            tables = tables_of_uploads(
                uploads, sheet=sheet, table=table, header_rows=header_rows, date_order=date_order
            )
            if conversation:
                answers = [*map(model.conversation(tables, decline=decline).ask, question)]
            else:
                answers = model.ask_all(tables, question, decline=decline)
            return JSONResponse([answer.to_dict() for answer in answers])
        except KoreapasError as error:
            return refusal(400, str(error))

    theme = gr.themes.Default(font=_FONTS, font_mono=[gr.themes.Font("monospace")])
    return gr.mount_gradio_app(
        app, build_page(model), "/", max_file_size=max_upload, theme=theme, css=STYLE, footer_links=[], ssr_mode=False
    )


def run_server(model: Model, host: str, port: int, max_upload: int) -> None:
    token = None if is_loopback(host) else os.environ.get("KOREAPAS_TOKEN") or secrets.token_urlsafe()
    if token and not re.fullmatch(rf"[\w-]{{{MIN_TOKEN_LENGTH},}}", token, re.ASCII):
        raise KoreapasError(f"KOREAPAS_TOKEN must have at least {MIN_TOKEN_LENGTH} letters, digits, - or _")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise KoreapasError(f"cannot listen on {host}:{port} ({error.strerror}); choose another --port") from error
    with listener, scratch_folder(Path(tempfile.gettempdir()).resolve()) as uploads:
        os.environ["GRADIO_TEMP_DIR"] = str(uploads)
        app = create_app(model, max_upload, token)
        address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        print(f"Open {address}/?token={token}" if token else f"Open {address}", flush=True)
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=2)).run([listener])
