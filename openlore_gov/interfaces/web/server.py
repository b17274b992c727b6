"""The routes: the page, a question with GET, and an action with POST."""

import inspect
import os
import socket
import traceback
from collections.abc import Callable
from types import FrameType
from typing import TypeVar, get_type_hints

import msgspec
import uvicorn
from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from openlore_gov.analysis.work_tree import WorkTreeAnalysis
from openlore_gov.foundation.actors import current_actor, current_agent
from openlore_gov.foundation.errors import OpenloreError, cause_of
from openlore_gov.interfaces.reports.learnings import brief
from openlore_gov.interfaces.web import document
from openlore_gov.interfaces.web.access import Access
from openlore_gov.interfaces.web.drafts import Draft, Drafts
from openlore_gov.interfaces.web.routes import ACTIONS, QUESTIONS_BY_WORKER, encode
from openlore_gov.interfaces.web.worker import Worker
from openlore_gov.learnings.review import ConflictError

T = TypeVar("T")

MAX_REQUEST = 512 * 1024
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With none at all, a browser sends `Origin: null`.
    "X-Content-Type-Options": "nosniff",
}


def why_read_only() -> str:
    """Return the reason, or "". An agent that starts the viewer knows its token, so may not act."""
    agent = current_agent()
    return f"it was started from an agent's shell ({agent})" if agent else ""


class Viewer:
    def __init__(self, folder: str, access: Access) -> None:
        self._access, self._workers = access, [Worker(folder) for _ in QUESTIONS_BY_WORKER]
        self._drafts = Drafts(self._workers[0].private_dir)
        self._questions = {
            name: (question, worker)
            for table, worker in zip(QUESTIONS_BY_WORKER, self._workers, strict=True)
            for name, question in table.items()
        }

    def serve(self, listening: socket.socket, when_ready: Callable[[], None]) -> None:
        """Serve until the process is interrupted."""
        workers = self._workers

        class Server(uvicorn.Server):
            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                when_ready()

            def handle_exit(self, sig: int, frame: FrameType | None) -> None:
                """Exit without waiting for requests, which is safe as every write is atomic."""
                for worker in workers:
                    worker.abandon()
                os._exit(0)

        routes = [
            Route("/", self._page),
            Route("/api/drafts", self._draft, methods=["GET", "POST"]),
            Route("/api/{name}", self._question),
            Route("/api/{name}", self._action, methods=["POST"]),
        ]
        app = Starlette(routes=routes, exception_handlers={HTTPException: _refused})
        settings = uvicorn.Config(
            app, lifespan="off", ws="none", log_level="error", proxy_headers=False
        )
        Server(settings).run([listening])

    async def _page(self, request: Request) -> Response:
        """Send the page even without a token, as it holds nothing of the repository.

        When it is opened from a bookmark, the token is in the browser's storage.
        """
        self._access.require_local_origin(request)
        if self._access.redeem_ticket(request):
            return RedirectResponse(f"/?token={self._access.token}", 303, _HEADERS)
        text, policy = document.build({"readOnly": why_read_only()}, is_served=True)
        headers = _HEADERS | {"Content-Security-Policy": f"{policy}; frame-ancestors 'none'"}
        if self._access.has_token(request):
            return Response(text, 200, headers, "text/html")
        return Response(text, 401, headers | {"WWW-Authenticate": "Bearer"}, "text/html")

    async def _question(self, request: Request) -> Response:
        self._access.require(request)
        name, names = request.path_params["name"], request.query_params.getlist("of")
        question, worker = self._questions.get(name, (None, self._workers[0]))
        if not question or len(inspect.signature(question).parameters) != 1 + len(names):
            raise HTTPException(404, f"there is no question {name!r} of {len(names)} names")
        return await _answered(worker, lambda analysis: question(analysis, *names))

    async def _action(self, request: Request) -> Response:
        self._access.require(request)
        if not (action := ACTIONS.get(name := request.path_params["name"])):
            raise HTTPException(404, f"there is no action {name!r}")
        _require_writable()
        given = await _decoded(request, get_type_hints(action)["given"])

        def act(analysis: WorkTreeAnalysis) -> object:
            person = replace(current_actor(analysis.workspace.repo), via="page")
            result = action(analysis, person, given)
            return {"message": result} if isinstance(result, str) else result

        return await _answered(self._workers[0], act, writes=True)

    async def _draft(self, request: Request) -> Response:
        """This needs no worker, so a key that is typed never waits for a slow question."""
        self._access.require(request)
        _require_writable()
        try:
            if request.method != "POST":
                return _json(encode(await run_in_threadpool(self._drafts.read)))
            await run_in_threadpool(self._drafts.keep, await _decoded(request, Draft))
        except (OpenloreError, OSError) as error:
            raise HTTPException(422, cause_of(error)) from None
        return _json("{}")


def _require_writable() -> None:
    if cause := why_read_only():
        raise HTTPException(403, f"this page can change nothing, as {cause}")


async def _decoded(request: Request, schema: type[T]) -> T:
    try:
        return msgspec.json.decode(await _body(request), type=schema)
    except (ValueError, RecursionError) as error:
        raise HTTPException(400, f"the request cannot be read: {error}") from None


async def _body(request: Request) -> bytes:
    body, declared = b"", int(request.headers.get("content-length", 0))
    if declared <= MAX_REQUEST:
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_REQUEST:
                break
    if max(declared, len(body)) > MAX_REQUEST:
        raise HTTPException(413, f"the request is over the limit of {MAX_REQUEST >> 10} KiB")
    return body


async def _answered(
    worker: Worker, work: Callable[[WorkTreeAnalysis], object], writes: bool = False
) -> Response:
    try:
        return _json(await worker.run(lambda analysis: encode(work(analysis)), writes=writes))
    except ConflictError as error:
        others = [brief(each) for each in error.others]
        problem = "this conflicts with an active learning. Say what becomes of that one"
        return _json(encode({"error": problem, "conflicts": others}), 409)
    except (OpenloreError, OSError) as error:
        return _json(encode({"error": cause_of(error)}), 422)
    except Exception as error:
        traceback.print_exception(error)
        return _json(encode({"error": f"internal error: {error!r}. Please report it"}), 500)


def _refused(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = _json(encode({"error": error.detail}), error.status_code)
    response.headers.update(error.headers or {})
    return response


def _json(text: str, status: int = 200) -> Response:
    return Response(text, status, _HEADERS, "application/json")
