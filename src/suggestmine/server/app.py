"""The application: the page, the API behind its guard, and errors as one line each."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer

from suggestmine.errors import InputError, SuggestmineError
from suggestmine.progress import QUIET, Progress
from suggestmine.report.page import STYLES, compact_json, page
from suggestmine.server.guard import Guard
from suggestmine.server.routes import router
from suggestmine.server.site import Site
from suggestmine.workspace.history import ClashError, UnknownTargetError

_STATIC = Path(__file__).with_name("static")
_MAX_MESSAGE_CHARS = 500
_STATUSES = {UnknownTargetError: 404, ClashError: 409}


def create_app(
    folder: Path,
    *,
    token: str | None = None,
    any_host: bool = False,
    proxy_host: str | None = None,
    progress: Progress = QUIET,
) -> FastAPI:
    site = Site(folder, progress)
    html = page(_STATIC / "serve.js", (*STYLES, _STATIC / "editing.css"), may_fetch=True)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.exporter.start()
        yield
        site.own_pack.close()
        site.exporter.close()

    app = FastAPI(
        title="suggestmine",
        version=version("suggestmine"),
        docs_url=None,  # both viewers load their scripts from another site
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
    )
    app.state.site = site
    # The guard checks the token; this only tells OpenAPI clients to send it.
    app.include_router(
        router, dependencies=[Depends(HTTPBearer(auto_error=False))] if token else []
    )
    app.add_middleware(Guard, token=token, any_host=any_host, proxy_host=proxy_host)
    app.add_exception_handler(SuggestmineError, _expected_failure)
    app.add_exception_handler(RequestValidationError, _invalid_request)

    @app.get("/", include_in_schema=False)
    def home() -> HTMLResponse:
        return HTMLResponse(html)

    # The page's own two; they may change in any release.
    @app.get("/page-data", include_in_schema=False)
    def page_data(since: Annotated[int | None, Query(ge=0)] = None) -> Response:
        with site.reading() as db:
            data = site.feed.whole(db) if since is None else site.feed.since(db, since)
        answer = compact_json(data | {"behind": site.exporter.problem})
        return Response(answer, media_type="application/json")

    @app.get("/page-search", include_in_schema=False)
    def page_search(query: Annotated[str, Query(min_length=1, max_length=1000)]) -> list[str]:
        return site.similar(query)

    return app


def _expected_failure(_: Request, error: Exception) -> Response:
    if isinstance(error, InputError):
        return _problem(_STATUSES.get(type(error), 422), str(error))
    response = _problem(503, str(error))
    response.headers["Retry-After"] = "5"
    return response


def _invalid_request(_: Request, error: Exception) -> Response:
    """FastAPI's own answer repeats the whole input."""
    assert isinstance(error, RequestValidationError)
    first = error.errors()[0]
    return _problem(422, f"{'.'.join(map(str, first['loc']))}: {first['msg']}. See /openapi.json.")


def _problem(status: int, message: str) -> Response:
    detail = " ".join(message.split())[:_MAX_MESSAGE_CHARS]
    return Response(compact_json({"detail": detail}), status, media_type="application/json")
