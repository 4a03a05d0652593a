"""The routes that the page calls. They are its own, and may change; programs use those under /api."""

from importlib.resources import files
from threading import Lock
from typing import Annotated, Literal

from fastapi import APIRouter, Body, Depends, Form, Header, HTTPException, Query, Response, UploadFile

from koreapas.exports.formats import exported
from koreapas.exports.report import Entry
from koreapas.translation.messages import Language, korean
from koreapas.web.uploads import Upload
from koreapas.web.views import Json, rows_view, table_view, turn_view, workspace_view
from koreapas.web.workspaces import Workspace, Workspaces

MAX_ROWS = 500  # in one call
EXPIRED = "the upload has expired and was deleted; open the file again"
EXAMPLES = files("koreapas") / "examples"


def page_routes(workspaces: Workspaces, working: Lock) -> APIRouter:
    router = APIRouter(prefix="/page", include_in_schema=False)
    Secret = Annotated[str, Header(alias="x-workspace")]  # no other site can send such a header

    def own_workspace(secret: Secret) -> Workspace:
        if not (found := workspaces.get(secret)):
            raise HTTPException(410, EXPIRED)
        return found

    Own = Annotated[Workspace, Depends(own_workspace)]

    @router.get("/words")
    def words() -> Json:
        return {"korean": korean()["page"], "examples": sorted(one.name for one in EXAMPLES.iterdir())}

    @router.post("/workspace")
    def create(_: Secret) -> Json:
        return {"secret": workspaces.create()}

    @router.get("/workspace")
    def show(own: Own, lang: Language) -> Json:
        with working:
            return workspace_view(own, lang)

    @router.delete("/workspace")
    def delete(secret: Secret) -> Json:
        workspaces.delete(secret)
        return {}

    @router.post("/files")
    def open_files(own: Own, file: list[UploadFile], adds: Annotated[bool, Form()] = False) -> Json:
        uploads = [Upload.of(one.filename, one.file.read()) for one in file]
        with working:
            own.open([one for one in uploads if one.may_hold_tables] or uploads[:1], adds)
        return {}

    @router.post("/example")
    def open_example(own: Own, name: Annotated[str, Body(embed=True)]) -> Json:
        if not (found := [one for one in EXAMPLES.iterdir() if one.name == name]):
            raise HTTPException(404, "there is no such example")
        with working:
            own.open([Upload(name, found[0].read_bytes())], adds=False)
        return {}

    @router.get("/tables/{place}")
    def table(own: Own, place: int, lang: Language) -> Json:
        with working:
            return table_view(own, place, lang)

    @router.get("/tables/{place}/rows")
    def rows(
        own: Own, place: int, start: Annotated[int, Query(ge=0)], count: Annotated[int, Query(le=MAX_ROWS)]
    ) -> Json:
        with working:
            return {"rows": rows_view(own.table(place), start, count)}

    @router.get("/tables/{place}/suggestions")
    def suggested(own: Own, place: int) -> Json:
        with working:
            return {"questions": own.suggestions(place)}

    @router.post("/tables/{place}/header")
    def set_header(own: Own, place: int, count: Annotated[int | None, Body(embed=True, ge=0)] = None) -> Json:
        with working:
            own.set_header_rows(place, count)
        return {}

    @router.post("/tables/{place}/role")
    def set_role(own: Own, place: int, row: Annotated[int, Body(ge=0)], is_total: Annotated[bool, Body()]) -> Json:
        with working:
            own.set_role(place, row, is_total)
        return {}

    @router.post("/turns")
    def ask(
        own: Own, lang: Language, key: Annotated[str, Body(min_length=1)], question: Annotated[str, Body()]
    ) -> Json:
        with working:
            return turn_view(own, own.ask(key, question), lang)

    @router.post("/turns/{number}/chips/{chip}")
    def revise(
        own: Own, number: int, chip: int, lang: Language, value: Annotated[str | None, Body(embed=True)] = None
    ) -> Json:
        with working:
            return turn_view(own, own.revise(number, chip, value), lang)

    @router.post("/turns/{number}/readings/{reading}")
    def choose(own: Own, number: int, reading: int, lang: Language) -> Json:
        with working:
            return turn_view(own, own.choose(number, reading), lang)

    @router.post("/afresh")
    def start_afresh(own: Own) -> Json:
        own.start_afresh()
        return {}

    @router.get("/turns/{number}/chart.{format}")
    def chart(own: Own, number: int, format: Literal["svg", "png"]) -> Response:
        media_type = "image/svg+xml" if format == "svg" else "image/png"
        return Response(own.turn(number).answer.chart().render(format), media_type=media_type)

    @router.get("/export.{format}")
    def export(own: Own, format: Literal["xlsx", "docx", "hwpx", "html", "csv"], lang: Language) -> Response:
        with working:
            content = exported([Entry(turn.answer, turn.tables) for turn in own.turns], format, lang)
        return Response(content, media_type="application/octet-stream")

    return router
