"""The Gradio page. Users' text reaches it only through `escape`."""

from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from koreapas.answers.answer import Answer
from koreapas.answers.heat_map import table_html
from koreapas.answers.of_result import unread_warnings
from koreapas.errors import KoreapasError
from koreapas.loading.model import Conversation, Model
from koreapas.tables.table import Table
from koreapas.web.uploads import Upload, tables_of_uploads
from koreapas.web.words import WORDS

PREVIEW_TABLES, PREVIEW_ROWS = 10, 8
KEEP_SECONDS = 3600  # an upload and its tables, in memory
GUESS = -1
STYLE = "#file .download a { pointer-events: none; color: inherit }"  # an upload cannot be fetched back

Words = dict[str, str]
Uploads = dict[str, Upload] | None  # by where Gradio put them


def build_page(model: Model) -> gr.Blocks:
    with gr.Blocks(title="KOreaPAS", analytics_enabled=False, delete_cache=(600, KEEP_SECONDS)) as page:
        upload, tables, talk = (gr.State(None, time_to_live=KEEP_SECONDS) for _ in range(3))
        with gr.Row():
            intro = gr.Markdown()
            language = gr.Radio(list(WORDS), value="한국어", show_label=False, container=False, scale=0, min_width=230)
        with gr.Row():
            file = gr.File(file_count="multiple", height=130, scale=4, elem_id="file")
            with gr.Column(scale=1, min_width=160):
                header_rows = gr.Dropdown([GUESS, 0, 1, 2, 3, 4], value=GUESS)
                folder = gr.UploadButton(file_count="directory", size="md", elem_id="folder")
        with gr.Row(equal_height=True):
            question = gr.Textbox(scale=4, max_lines=1, elem_id="question")
            button = gr.Button(variant="primary", scale=1, elem_id="ask")
            follow_up = gr.Button(scale=1, elem_id="follow-up")
        answer, preview = gr.HTML(elem_id="answer"), gr.HTML(elem_id="preview")

        def relabel(name: str) -> list[Any]:
            words = WORDS[name]
            return [
                f"# KOreaPAS\n{words['intro']}",
                gr.update(label=words["file"]),
                gr.update(
                    label=words["header_rows"], choices=[(words["guess"], GUESS), *((str(n), n) for n in range(5))]
                ),
                gr.update(label=words["question"], placeholder=words["example"]),
                words["ask"],
                words["follow_up"],
                gr.update(label=words["folder"]),
            ]

        def receive(paths: list[str] | None, depth: int, name: str, before: Uploads) -> tuple[Any, ...]:
            """The box lists the earlier files too, which have been taken from the disk."""
            taken = {
                path: Upload.take(Path(path)) if Path(path).exists() else (before or {})[path]
                for path in dict.fromkeys(paths or ())
            }
            return taken, *read(taken, depth, name)

        def receive_folder(paths: list[str] | None, depth: int, name: str) -> tuple[Any, ...]:
            everything = {path: Upload.take(Path(path)) for path in dict.fromkeys(paths or ())}
            taken = {path: one for path, one in everything.items() if one.may_hold_tables}
            return taken, *read(taken, depth, name)

        def read(taken: Uploads, depth: int, name: str) -> tuple[list[Table] | None, str, str]:
            if not taken:
                return None, "", ""
            try:
                found = tables_of_uploads([*taken.values()], header_rows=None if depth == GUESS else depth)
            except KoreapasError as error:
                return None, _failure(error, WORDS[name]), ""
            return found, _preview(found, WORDS[name]), ""

        def ask(found: list[Table] | None, text: str, name: str, last: Conversation | None = None) -> tuple[str, Any]:
            words = WORDS[name]
            if not found or not text.strip():
                return _paragraph(words["no_file" if found is None else "no_question" if found else "no_table"]), last
            try:
                last = last or model.conversation(found)
                return _answer(last.ask(text), words), last
            except KoreapasError as error:
                return _failure(error, words), last

        private: dict[str, Any] = {"api_visibility": "private"}
        gr.on(
            [page.load, language.change],
            relabel,
            language,
            [intro, file, header_rows, question, button, follow_up, folder],
            **private,
        )
        file.change(receive, [file, header_rows, language, upload], [upload, tables, preview, answer], **private)
        folder.upload(receive_folder, [folder, header_rows, language], [upload, tables, preview, answer], **private)
        gr.on(
            [header_rows.change, language.change],
            read,
            [upload, header_rows, language],
            [tables, preview, answer],
            **private,
        )
        gr.on([question.submit, button.click], ask, [tables, question, language], [answer, talk], **private)
        follow_up.click(ask, [tables, question, language, talk], [answer, talk], **private)
        gr.on([file.change, folder.upload, header_rows.change], lambda: None, None, talk, **private)
    return page


def _paragraph(text: str) -> str:
    return f"<p>{escape(text)}</p>"


def _failure(error: KoreapasError, words: Words) -> str:
    return f'<p role="alert"><b>{words["failed"]}</b>: {escape(str(error))}</p>'


def _preview(tables: list[Table], words: Words) -> str:
    parts = [f"<h3>{words['read']}</h3>", *map(_paragraph, unread_warnings(tables))]
    for number, table in enumerate(tables[:PREVIEW_TABLES]):
        size = words["size"].format(number=number, rows=len(table.rows), columns=len(table.header))
        names = [table.source.file, table.source.sheet] if table.source else []
        parts += [_paragraph(" · ".join(filter(None, [size, *names]))), table_html(table, PREVIEW_ROWS)]
    if len(tables) > PREVIEW_TABLES:
        parts.append(_paragraph(words["more_tables"].format(count=len(tables) - PREVIEW_TABLES)))
    return "".join(parts) if tables else _paragraph(words["no_table"])


def _answer(answer: Answer, words: Words) -> str:
    headline = words[answer.reason] if answer.reason else f"{answer.text} {answer.unit or ''}"
    place = answer.place
    where = place.cell_name if place and len(answer.cells) == 1 else words["cells"].format(count=len(answer.cells))
    sources = [*dict.fromkeys(f"{cell.file} {cell.sheet}".strip() for cell in answer.cells)]
    facts = [answer.formula, ", ".join(sources[:PREVIEW_TABLES]), *([where] if place else [])]
    others = ", ".join(
        f"{one.cell.text} ({one.formula or one.place.address}, {one.confidence:.2f})" for one in answer.alternatives
    )
    return "".join(
        [
            f"<h2>{escape(headline)}</h2>",
            *map(_paragraph, filter(None, [answer.explanation, *answer.warnings])),
            _paragraph(" · ".join(filter(None, [*facts, f"{words['confidence']} {answer.confidence:.2f}"]))),
            answer.heat_map.html() if answer.heat_map else "",
            _paragraph(f"{words['alternatives']}: {others}") if others else "",
        ]
    )
