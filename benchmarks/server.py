"""The MCP server against openlore's: warm round trips, time in the process, and memory."""

import contextlib
import itertools
import json
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks import graph, setting
from benchmarks.measure import verdict
from openlore_gov.interfaces.mcp.tools import table
from openlore_gov.interfaces.mcp.tools.session import Session
from openlore_gov.interfaces.mcp.tools.tool import Caller

_SUBJECTS = "session cookie,template cache,request header,file upload,json response,url prefix,"
_SUBJECTS += "secret key,error handler,static file,config value,signal receiver,test client"
_WISHES = "validate the,fix a leak in the,add a timeout to the,log every,rename the,limit the"


def tasks() -> list[str]:
    """No two are the same, so no answer is a repeat."""
    found = list(map(" ".join, itertools.product(_WISHES.split(","), _SUBJECTS.split(","))))
    random.Random(1).shuffle(found)
    return found


class Server:
    def __init__(self, process: subprocess.Popen, folder: Path) -> None:
        self._process, self._folder, self._numbers = process, folder, itertools.count()
        client = {"name": "benchmark", "version": "1"}
        self._request(
            "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client
        )
        self._send(method="notifications/initialized")

    @property
    def megabytes(self) -> float:
        top = psutil.Process(self._process.pid)
        return sum(x.memory_info().rss for x in (top, *top.children(recursive=True))) / 2**20

    def orient(self, task: str, **more: object) -> float:
        """In milliseconds."""
        started = time.perf_counter()
        arguments = {"task": task, "directory": str(self._folder), **more}
        reply = self._request("tools/call", name="orient", arguments=arguments)
        elapsed = (time.perf_counter() - started) * 1000
        if "filePath" not in str(reply):
            raise SystemExit(f"no answer to {task!r}: {reply}")
        return elapsed

    def _send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self._process.stdin, flush=True)

    def _request(self, method: str, **params: object) -> object:
        self._send(id=(number := next(self._numbers)), method=method, params=params)
        while (reply := json.loads(self._process.stdout.readline())).get("id") != number:
            pass
        return reply


@contextlib.contextmanager
def serving(folder: Path, *command: str) -> Iterator[Server]:
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(
        command, cwd=folder, env=setting.environment(), text=True, **pipes
    ) as process:
        try:
            yield Server(process, folder)
        finally:
            process.terminate()


def round_trips(package: str, version: str) -> None:
    own, other = (setting.unpacked(package, version, name) for name in ("server", "server-peer"))
    setting.commit(own)
    setting.commit(other)
    openlore = setting.peer("openlore")
    setting.run(other, openlore, "init")
    setting.run(other, openlore, "analyze", "--no-embed")
    with (
        serving(own, setting.OURS, "mcp") as ours,
        serving(other, openlore, "mcp", "--no-watch-auto") as theirs,
    ):
        times = [(ours.orient(task), theirs.orient(task)) for task in tasks()][2:]
    a, b = map(statistics.median, zip(*times, strict=True))
    print(f"{package}: orient takes {a:.1f} ms, and openlore's {b:.0f} ms")
    verdict(f"{package}: times faster (at least 10)", b / a, b / a >= 10)


def at_scale() -> None:
    folder = graph.repository("server-large", 2)
    edit = graph.editing(
        folder, "django/contrib/auth/hashers.py", "    if setter and", "    get_hasher({})\n"
    )
    with serving(folder, setting.OURS, "mcp") as server:
        first, sizes, after_edit = server.orient("hash a password"), [], []
        for number, task in enumerate(tasks()[:30]):
            server.orient(task)
            if number % 3 == 0:
                edit(number)
                after_edit.append(server.orient(task, full=True))
            sizes.append(server.megabytes)
    print(
        f"With no index: {first / 1000:.1f} s. After a save: {statistics.median(after_edit):.0f} ms"
    )
    verdict("Megabytes (at most 400)", max(sizes), max(sizes) <= 400)
    session, tools = Session(str(folder)), table.of_preset()
    stats = json.loads(session.call(tools["get_call_graph"], {}, Caller()).texts[0])["stats"]
    print(f"In the process, among {stats['totalNodes']:,} functions:")
    for label, tool, key in (
        ("orient", "orient", "task"),
        ("orient, repeated", "orient", "task"),
        ("search_code", "search_code", "query"),
    ):
        session.call(tools[tool], {key: "warm up"}, Caller())
        times = []
        for task in tasks():
            started = time.perf_counter()
            session.call(tools[tool], {key: task}, Caller())
            times.append((time.perf_counter() - started) * 1000)
        ranks = statistics.quantiles(times, n=100, method="inclusive")
        print(f"  {label:<20} p50 {ranks[49]:.2f} ms, p99 {ranks[98]:.2f} ms")
    session.close()


if __name__ == "__main__":
    round_trips("flask", "3.1.0")
    round_trips("Django", "5.2")
    at_scale()
