"""The routes: the page, a question with GET, and an action with POST."""

import inspect
import os
import socket
import traceback
from collections.abc import Callable
from types import FrameType
from typing import get_type_hints

import msgspec
import uvicorn
from msgspec.structs import replace
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from openlore_gov.actors import current_actor, current_agent
from openlore_gov.errors import OpenloreError, cause_of
from openlore_gov.learnings.review import ConflictError
from openlore_gov.orient.study import Study
from openlore_gov.reports.learnings import brief
from openlore_gov.web import document
from openlore_gov.web.access import Access
from openlore_gov.web.lane import Lane
from openlore_gov.web.questions import ACTIONS, LANES, encode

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
    """An agent that starts the viewer knows its token."""
    agent = current_agent()
    return f"it was started from an agent's shell ({agent})" if agent else ""


class Viewer:
    def __init__(self, folder: str, access: Access) -> None:
        self._access, self._lanes = access, [Lane(folder) for _ in LANES]
        self._questions = {
            name: (question, lane)
            for table, lane in zip(LANES, self._lanes, strict=True)
            for name, question in table.items()
        }

    def serve(self, listening: socket.socket, when_ready: Callable[[], None]) -> None:
        """Until it is interrupted."""
        lanes = self._lanes

        class Server(uvicorn.Server):
            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                when_ready()

            def handle_exit(self, sig: int, frame: FrameType | None) -> None:
                """Without waiting for an answer: every write is atomic."""
                for lane in lanes:
                    lane.abandon()
                os._exit(0)

        routes = [
            Route("/", self._page),
            Route("/api/{name}", self._question),
            Route("/api/{name}", self._action, methods=["POST"]),
        ]
        app = Starlette(routes=routes, exception_handlers={HTTPException: _refused})
        settings = uvicorn.Config(
            app, lifespan="off", ws="none", log_level="error", proxy_headers=False
        )
        Server(settings).run([listening])

    async def _page(self, request: Request) -> Response:
        """It holds nothing of the repository. From a bookmark, the browser has the token."""
        self._access.require_near(request)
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
        question, lane = self._questions.get(name, (None, self._lanes[0]))
        if not question or len(inspect.signature(question).parameters) != 1 + len(names):
            raise HTTPException(404, f"there is no question {name!r} of {len(names)} names")
        return await _answered(lane, lambda study: question(study, *names))

    async def _action(self, request: Request) -> Response:
        self._access.require(request)
        if not (action := ACTIONS.get(name := request.path_params["name"])):
            raise HTTPException(404, f"there is no action {name!r}")
        if cause := why_read_only():
            raise HTTPException(403, f"this page can change nothing, as {cause}")
        try:
            given = msgspec.json.decode(await _body(request), type=get_type_hints(action)["given"])
        except (ValueError, RecursionError) as error:
            raise HTTPException(400, f"the request cannot be read: {error}") from None

        def act(study: Study) -> object:
            person = replace(current_actor(study.workspace.repo), via="page")
            told = action(study, person, given)
            return {"message": told} if isinstance(told, str) else told

        return await _answered(self._lanes[0], act, writes=True)


async def _body(request: Request) -> bytes:
    body, declared = b"", int(request.headers.get("content-length", 0))
    if declared <= MAX_REQUEST:
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_REQUEST:
                break
    if max(declared, len(body)) > MAX_REQUEST:
        raise HTTPException(413, f"the request is over the limit of {MAX_REQUEST >> 10} KiB")
    return body


async def _answered(lane: Lane, work: Callable[[Study], object], writes: bool = False) -> Response:
    try:
        return _json(await lane.run(lambda study: encode(work(study)), writes=writes))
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
