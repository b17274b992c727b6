"""Access control. A request must come from our page, on loopback, with this run's token."""

import errno
import ipaddress
import secrets
import socket

from starlette.exceptions import HTTPException
from starlette.requests import Request

from openlore_gov.foundation.errors import OpenloreError


def listen(host: str, port: int) -> socket.socket:
    name = host.strip("[]")
    if not _is_loopback(name):
        raise OpenloreError(
            f"--host {host} is not a loopback address, and the page can approve and shows private "
            f"prompts. To see it from elsewhere, use `ssh -L {port}:127.0.0.1:{port}`, or --export"
        )
    family = socket.AF_INET6 if ":" in name else socket.AF_INET
    try:
        return socket.create_server((name, port), family=family)
    except OSError as error:
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise OpenloreError(
            f"cannot listen on port {port}: {cause}. Give another with --port, or 0 for any"
        ) from None


class Access:
    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self._ticket = secrets.token_urlsafe(24)

    def address(self, listening: socket.socket) -> str:
        return f"{_origin(listening)}/?token={self.token}"

    def address_for_one_visit(self, listening: socket.socket) -> str:
        """For a browser's command line, which other users can read for as long as it runs."""
        return f"{_origin(listening)}/?ticket={self._ticket}"

    def redeem_ticket(self, request: Request) -> bool:
        given = request.query_params.get("ticket", "")
        is_valid = secrets.compare_digest(given.encode(), self._ticket.encode())
        if is_valid:
            self._ticket = secrets.token_urlsafe(24)
        return is_valid

    def has_token(self, request: Request) -> bool:
        """The token is not a cookie, since a browser sends a cookie to every port of a host."""
        given = request.headers.get("authorization", "").removeprefix("Bearer ")
        if not given and request.url.path == "/":
            given = request.query_params.get("token", "")
        return secrets.compare_digest(given.encode(), self.token.encode())

    def require_local_origin(self, request: Request) -> None:
        """Check the Host, against DNS rebinding, and the Origin. A tunnel may change the port."""
        host = request.headers.get("host", "")
        name, _, port = host.rpartition(":")
        if not _is_loopback((name if port.isdecimal() else host).strip("[]")):
            raise HTTPException(403, f"the Host {host!r} is not this machine's loopback")
        if (origin := request.headers.get("origin", f"http://{host}")) != f"http://{host}":
            raise HTTPException(403, f"the Origin {origin!r} is not this page's")

    def require(self, request: Request) -> None:
        self.require_local_origin(request)
        if not self.has_token(request):
            problem = (
                "this needs the token of this run. Open the address that `openlore view` printed"
            )
            raise HTTPException(401, problem, {"WWW-Authenticate": "Bearer"})


def _origin(listening: socket.socket) -> str:
    host, port = listening.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name.lower() == "localhost"
