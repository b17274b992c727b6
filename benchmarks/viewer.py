"""How long the viewer takes to answer in headless Chromium.

With no argument, it times the map on Django and on the far smaller Flask. Given the clone of a
repository with specs, it times a hundred answers to the link suggestions, in a copy of that clone.
"""

import contextlib
import itertools
import json
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks import setting

RUNS = 7
# From a click or a key until nothing is awaited and the next frame has been painted.
TIMED = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const started = performance.now();
  STEP;
  do { await frame(); await frame(); await frame(); } while (document.querySelector("[aria-busy]"));
  await frame();
  return performance.now() - started;
}"""
FIRST_ROW = "document.querySelector('.panel .rows a').click()"
STEPS = {
    "Open the top cluster": FIRST_ROW,
    "Open its top file": FIRST_ROW,
    "Open its top function": FIRST_ROW,
    "Back to all clusters": "document.querySelector('.crumbs a').click()",
    "Change the colouring": "document.querySelector('.segments a:last-child').click()",
    "Search for one letter": "const field = document.querySelector('[type=search]');"
    "field.value = 'e'; field.dispatchEvent(new Event('input'))",
}

ANSWERS = 100
ANSWER_KEYS = "aravx"  # Accept, reject, accept, accept as advisory, reject all.
PACE_MS = 3000  # From one key to the next. Ten minutes for a hundred would allow twice this.
# From a key until other code is painted beside its requirement, and until the answer is written.
ANSWERED = """async (key) => {
  const frame = () => new Promise(requestAnimationFrame);
  const target = () => document.querySelector(".rivals [aria-pressed=true]")?.textContent;
  const shown = () => location.hash + target();
  const [before, started] = [shown(), performance.now()];
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  do await frame(); while (shown() === before || document.querySelector("[aria-busy]"));
  await frame();
  const painted = performance.now() - started;
  const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
  while (document.querySelector(".progress").textContent.includes("Saving")) await pause();
  return [painted, performance.now() - started];
}"""


@contextlib.contextmanager
def served(folder: Path) -> Iterator[str]:
    command = [setting.OURS, "view", "--json", "--quiet", "--no-open", "--port", "0"]
    env = setting.environment()
    with subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE) as process:
        try:
            yield json.loads(process.stdout.readline())["url"]
        finally:
            process.terminate()


def visit(page: Page, url: str) -> Iterator[tuple[str, float]]:
    page.goto("about:blank")
    page.goto(url)
    page.locator(".canvas canvas").first.wait_for()
    yield "Load the page", page.evaluate("performance.now()")
    for name, step in STEPS.items():
        page.wait_for_timeout(300)
        yield name, page.evaluate(TIMED.replace("STEP", step))


@contextlib.contextmanager
def browser_page() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), env=setting.environment()
        )
        yield browser.new_page()


def time_the_map() -> None:
    small = setting.unpacked("flask", "3.1.0", "viewer-flask")
    large = setting.django("viewer-django")
    setting.commit(small)
    setting.commit(large)
    times = defaultdict(lambda: ([], []))
    with served(small) as one, served(large) as other, browser_page() as page:
        for _ in range(RUNS):
            for at, url in enumerate((one, other)):
                for name, milliseconds in visit(page, url):
                    times[name][at].append(milliseconds)
    print(f"{'':<28}{'Flask':>11}{'Django':>11}{'Ratio':>8}")
    for name, both in times.items():
        flask, django = map(statistics.median, both)
        print(f"{name:<28}{flask:8.0f} ms{django:8.0f} ms{django / flask:8.1f}")


def time_suggestions(clone: Path) -> None:
    folder = setting.WORK / "viewer-suggestions"
    shutil.rmtree(folder, ignore_errors=True)
    setting.run(clone, "git", "clone", "-q", "--shared", ".", str(folder))
    times = []
    with served(folder) as url, browser_page() as page:
        page.goto(f"{url}#/specs?show=suggestions")
        page.locator(".source").wait_for(timeout=0)
        first = page.evaluate("performance.now()")
        print(page.locator(".progress > span").inner_text())
        for key in itertools.islice(itertools.cycle(ANSWER_KEYS), ANSWERS):
            page.wait_for_timeout(max(0, PACE_MS - times[-1][1]) if times else PACE_MS)
            if not page.locator(".rivals").count():
                break
            is_offered = page.locator(f"[aria-keyshortcuts={key}]").is_enabled()
            times.append(page.evaluate(ANSWERED, key if is_offered else "a"))
        if problems := page.locator(".problems").all_inner_texts():
            sys.exit("\n".join(problems))
    print(f"Finding them took {first:,.0f} ms. For {len(times)} answers:")
    print(f"{'':<28}{'Median':>11}{'95th':>11}{'Longest':>11}")
    for name, each in zip(
        ("Next card painted", "Answer written"), zip(*times, strict=True), strict=True
    ):
        figures = (statistics.median(each), statistics.quantiles(each, n=20)[-1], max(each))
        print(f"{name:<28}" + "".join(f"{figure:8.0f} ms" for figure in figures))


if __name__ == "__main__":
    if clones := sys.argv[1:]:
        time_suggestions(Path(clones[0]))
    else:
        time_the_map()
