"""`openlore` in the tests' shell lines is forked from a process that has done its imports.

Importing is most of what a command costs, and the tests run thousands. The git hooks that it
installs are the real scripts, and the program that they start is forked too. Servers and
`openlore-gov`, with the hooks that it installs, start afresh. With `pytest --cold` everything does.
"""

import atexit
import contextlib
import gc
import importlib
import itertools
import marshal
import os
import pkgutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import types
from pathlib import Path

_LIBRARIES = "anthropic jsonschema markdown_it psutil ruamel.yaml"
_LEFT_OUT = (
    "openlore_gov.interfaces.mcp",
    "openlore_gov.interfaces.web",
)  # They would only make each fork dearer.
_STEPS = ("subprocess.Popen", "sqlite3.connect", "os.rename", "os.remove", "os.link")
_STAND_IN = """#!{python} -IS
import _socket, marshal, posix, sys
line = _socket.socket(_socket.AF_UNIX)
line.connect({address!r})
streams = b"".join(n.to_bytes(4, sys.byteorder) for n in range(3))
line.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
arguments = sys.argv[4:] if sys.argv[1:2] == ["-P"] else sys.argv[1:]  # As a hook starts Python.
line.sendall(marshal.dumps((arguments, posix.getcwd(), posix.environ, posix.getpid())))
posix._exit((line.recv(1) or b"\\xff")[0])
"""


@contextlib.contextmanager
def serving():
    """Yields the folder that holds the stand-in."""
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as door:
        door.bind(address := f"{folder}/door")
        door.listen()
        program = Path(folder, "openlore")
        program.write_text(_STAND_IN.format(python=sys.executable, address=address))
        program.chmod(0o755)
        command = [sys.executable, "-I", __file__, str(door.fileno())]
        with subprocess.Popen(command, pass_fds=[door.fileno()], env={"HOME": folder}) as server:
            door.close()
            yield folder
            server.kill()


def _serve(door):
    import openlore_gov

    own = (each.name for each in pkgutil.walk_packages(openlore_gov.__path__, "openlore_gov."))
    for name in (*_LIBRARIES.split(), *own):
        if not name.startswith(_LEFT_OUT):
            importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while True:
        with door.accept()[0] as line:
            if not os.fork():
                door.close()
                _run(line, os.environ["HOME"])


def _run(line, home):
    import psutil

    from openlore_gov.__main__ import main
    from openlore_gov.interfaces.setup import hooks

    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(socket.recv_fds(line, 1, 3)[1]):
        os.dup2(stream, number)
        os.close(stream)
    arguments, folder, environment, stand_in = marshal.load(line.makefile("rb"))
    # A hook looks among its parents for the git command, and those are the stand-in's.
    own_process = psutil.Process.__init__
    psutil.Process.__init__ = lambda self, pid=None: own_process(self, pid or stand_in)
    hooks.sys = types.SimpleNamespace(executable=os.path.join(home, "openlore"))
    os.chdir(folder)
    os.environ.clear()
    os.environb.update(environment)
    sys.argv = [os.path.join(os.path.dirname(sys.executable), "openlore"), *arguments]
    sys.stdin, sys.stdout, sys.stderr = map(_reopened, range(3), "rww")
    if fault := os.environ.pop("INTERRUPT", ""):
        _interrupt(*map(int, fault.split()))
    code = 1
    try:
        main()
    except SystemExit as end:
        code = end.code or 0
    except BaseException:
        sys.excepthook(*sys.exc_info())
    try:
        threading._shutdown()
        atexit._run_exitfuncs()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    finally:
        line.send(bytes([code]))
        os._exit(0)


def _interrupt(number, step):
    """Get this signal just before the nth thing that may change the disk."""
    steps, process = itertools.count(1), os.getpid()

    def audit(event, arguments):
        is_writing = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (is_writing or event in _STEPS) and os.getpid() == process and next(steps) == step:
            os.write(2, b"<interrupted>")
            signal.raise_signal(number)

    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(audit)


def _reopened(number, mode):
    return open(number, mode, buffering=1 if number == 2 else -1, closefd=False)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
