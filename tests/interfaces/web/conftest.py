import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.interfaces.web.viewer import Viewer

expect.set_options(timeout=30_000)  # The machine may be busy.


@pytest.fixture
def view():
    started = []

    def start(repo, **env):
        started.append(Viewer(repo, **env))
        return started[-1]

    yield start
    for each in started:
        each.stop()


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    """It ends with the module, as Playwright's event loop would be in other tests' way."""
    program = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    assert program, "these tests need chromium or google-chrome on the PATH"
    env = {"HOME": str(tmp_path_factory.mktemp("browser")), "PATH": os.environ["PATH"]}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, env=env)


@pytest.fixture
def page(browser):
    """It fails a test in which a script throws, the policy is broken or another host is asked."""
    context, faults = browser.new_context(), []
    page = context.new_page()

    def on_message(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def on_request(request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "file:")):
            faults.append(request.url)

    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", on_message)
    page.on("request", on_request)
    yield page
    context.close()
    assert not faults
