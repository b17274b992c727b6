"""Which edits of a line contradict a sentence, with no link between them."""

import pytest

from tests.repo import SPEC, spec

PASSWORD = "A password SHALL have at most 72 bytes."
SESSION = "A session SHALL time out after 30 minutes."
MISSING = "A missing order SHALL give HTTP 404."
FORMATS = "The export format SHALL be `csv`, `json` or `xml`."
ORIGIN = "The shop SHALL default `originCheck` to `true`."
RUST_TEST = "#[cfg(test)]\nmod tests {\n    const PASSWORD: u8 = 72;\n}\n"


def contradictions(repo, text, before, after):
    """A string stands for the file `a.py`."""
    before, after = ({"a.py": x + "\n"} if isinstance(x, str) else x for x in (before, after))
    repo.write({SPEC: spec(Rule=text)} | before).commit().write(after).stage()
    findings = repo.verdict(staged=True).findings
    return [x.message.partition(" says ")[2] for x in findings if x.kind == "contradiction"]


# The sentence, a file and its text, an edit, what the sentence says, and what the code now says.
BREAKS = [
    (PASSWORD, "a.py", "MAX_PASSWORD_BYTES = 72", "72", "4096", "72", "4096"),
    (PASSWORD, "a.rs", "const MAX_PASSWORD: u32 = 0x48;", "0x48", "1_000u32", "72", "1000"),
    (PASSWORD, "a.py", "N = 72\nok = len(password) <= N", "<= N", "<= 99", "72", "99"),
    (PASSWORD, "a.dart", "if (password.length >= 72) fail();", ">= 72", "> 80", "72", "80"),
    ("A cart SHALL hold twenty-five lines.", "a.py", "CART_LINES = 25",
     "25", "9", "twenty-five", "9"),
    ("A cart SHALL hold 1,000 lines.", "a.py", "CART_LINES = 1000", "1000", "9", "1,000", "9"),
    (SESSION, "a.py", "SESSION_TIMEOUT = 30 * 60", "30", "300", "30 minutes", "300 minutes"),
    (SESSION, "a.go", "package a\nvar session = 30 * time.Minute",
     "Minute", "Hour", "30 minutes", "1800 minutes"),
    (SESSION, "a.yaml", "session:\n  timeout: 30m", "30m", "2h", "30 minutes", "120 minutes"),
    ("An upload SHALL stop at 2 MiB.", "a.ini", "upload=2097152",
     "2097152", "4194304", "2 MiB", "4 MiB"),
    ("A cookie SHALL last an hour.", "a.py", "COOKIE_AGE = 3600",
     "3600", "7200", "an hour", "2 hours"),
    (MISSING, "a.py", "def order():\n    abort(404)", "404", "400", "404", None),
    (MISSING, "a.go", "package a\nvar missing = http.StatusNotFound",
     "NotFound", "Gone", "404", "410"),
    (ORIGIN, "a.ts", "const originCheck = given ?? true;", "true", "false", "true", "false"),
    ("Audit logs SHALL be enabled by default.", "a.toml", "audit_logs = true",
     "true", "false", "enabled", "false"),
    ("The mode SHALL default to strict.", "a.yml", "mode: strict",
     "strict", "lax", "`strict`", "`lax`"),
    ("It SHALL answer `GET /api/livez`.", "a.ts", "get('/livez');",
     "livez", "up", "`/livez`", "`/up`"),
    ("It SHALL answer GET /livez at once.", "a.ts", "get('/livez');",
     "livez", "up", "`/livez`", "`/up`"),
    ("`--dry-run` SHALL write nothing.", "a.py", "add('--dry-run')",
     "dry-run", "try", "`--dry-run`", "`--try`"),
    ("It SHALL send `X-Trace-Id`.", "a.vue", "h['X-Trace-Id'] = id",
     "Trace-", "", "`X-Trace-Id`", "`X-Id`"),
    ("An order SHALL have `paidAt`.", "a.ts", "send({ paidAt: 1 });",
     "paidAt", "paid", "`paidAt`", "`paid`"),
    ("A guest SHALL have the role `read-only`.", "a.py", "guest = Role.READ_ONLY",
     "READ_ONLY", "ADMIN", "`read-only`", "`ADMIN`"),
    ('It SHALL say "No order <id> here".', "a.py", "say(f'No order {n} here')",
     "here", "now", "`No order <id> here`", "`No order {n} now`"),
    ("It SHALL accept `POST /v1/orders`.", "a.py", "app.post('/orders')",
     "post", "put", "`POST /orders`", "`PUT /orders`"),
    ("It SHALL log to `.shop/logs/<day>`.", "a.py", "shop_folder / 'logs'",
     "logs", "out", "`logs`", "`out`"),
    ("A paid order SHALL be shown in green.", "a.ts", "const paid = chalk.green;",
     "green", "red", "`green`", "`red`"),
    ("It SHALL offer `list_orders`.", "a.py", "def list_orders(): pass",
     "list_", "get_", "`list_orders`", "`get_orders`"),
    ("Bad usage SHALL exit with code 2.", "a.py", "sys.exit(2)", "2", "1", "2", "1"),
    ("`--colour` SHALL default to true.", "a.py", "option(\n  '--colour',\n  default=True,\n)",
     "True", "False", "true", "false"),
    ("Telemetry SHALL be disabled by default.", "a.toml", "[telemetry]\nenabled = false",
     "false", "true", "disabled", "true"),
    ("The format SHALL default to `csv`.", "a.py", "format(choices=['csv', 'xml'], default='csv')",
     "default='csv'", "default='xml'", "`csv`", "`xml`"),
    ("It SHALL listen on port 8080.", "Dockerfile", "EXPOSE 8080", "8080", "3000", "8080", "3000"),
    ('It SHALL show "No products found".', "a.vue", "<p>No products found</p>",
     "No products found", "Empty", "`No products found`", "`Empty`"),
    ("A coupon SHALL have at most 12 letters.", "a.php", "<?php\n$coupon = 'required|max:12';",
     "12", "20", "12", "20"),
    ("A rating SHALL be between 1 and 5.", "a.rb", "rating in: 1..5", "5", "10", "5", "10"),
    ("The late fee SHALL be 5%.", "a.cs", "var fee = total * 0.05m;", "05", "08", "5%", "8%"),
    ("命令必须支持--quota-max参数。", "a.py", "add('--quota-max')",
     "max", "top", "`--quota-max`", "`--quota-top`"),
    ("必须显示“存储配额已满”。", "a.py", "print('存储配额已满')",
     "存储配额已满", "错误", "`存储配额已满`", "`错误`"),
]  # fmt: skip


@pytest.mark.parametrize("case", BREAKS, ids=lambda case: case[2])
def test_another_value_contradicts_the_stated_one(repo, case):
    text, path, code, old, new, says, now = case
    found = contradictions(repo, text, {path: code + "\n"}, {path: code.replace(old, new) + "\n"})
    assert found == [f"{says}, and the code now says {now or new}"]


@pytest.mark.parametrize(
    ("text", "before", "after", "lost"),
    [
        (FORMATS, "FORMATS = ['csv', 'json', 'xml']", "FORMATS = ['csv', 'json']", "xml"),
        (FORMATS, "FORMATS = [\n  'csv',\n  'xml',\n]", "FORMATS = [\n  'csv',\n]", "xml"),
        (
            FORMATS,
            "class Format(Enum):\n  CSV = 1\n  XML = 2",
            "class Format(Enum):\n  CSV = 1",
            "xml",
        ),
        (
            "An order SHALL be new, paid or sent.",
            "ORDER = ['new', 'paid']",
            "ORDER = ['new']",
            "paid",
        ),
        ("It SHALL send a Retry-After header.", "a()\nh('Retry-After')", "a()", "Retry-After"),
        ("It SHALL fail with `out_of_stock`.", "a()\nfail('out_of_stock')", "a()", "out_of_stock"),
    ],
)
def test_a_stated_name_must_not_be_removed(repo, text, before, after, lost):
    found = contradictions(repo, text, before, after)
    assert found == [f"`{lost}`, and the code no longer has it"]


PASSES = {
    "the same number elsewhere": (PASSWORD, "MAX_COLUMN_BYTES = 72", "MAX_COLUMN_BYTES = 80"),
    "code that comes into line": (PASSWORD, "MAX_PASSWORD = 70", "MAX_PASSWORD = 72"),
    "another spelling": (PASSWORD, "MAX_PASSWORD = 72", "MAX_PASSWORD = 8 * 9"),
    "the same bound": (PASSWORD, "ok = len(password) <= 72", "ok = len(password) < 73"),
    "a value given a name": (PASSWORD, "check(password, 72)", "N = 72\ncheck(password, N)"),
    "another unit": (SESSION, "session_minutes = 30", "session_seconds = 1800"),
    "the stated unit at last": (SESSION, "session_seconds = 30", "session_seconds = 30 * 60"),
    "a comment": (PASSWORD, "a = 1  # password = 72", "a = 2  # password = 80"),
    "a docstring": (
        PASSWORD,
        'def f():\n    """Check.\n\n    password = 72\n    """\n    return 1',
        'def f():\n    """Check.\n\n    password = 80\n    """\n    return 2',
    ),
    "a neighbour with the same number": (
        "The PIN screen SHALL ask for six digits.",
        "class Screen:\n    pin_digits = 6\n    padding = 6",
        "class Screen:\n    pin_digits = 6\n    padding = 8",
    ),
    "a route under a new prefix": (
        "It SHALL answer `/api/orders`.",
        "app.get('/api/orders')",
        "app.use('/api')\napp.get('/orders')",
    ),
    "a route from a constant": (
        "It SHALL answer `/api/orders/{id}`.",
        "get('/api/orders/{id}')",
        "BASE = '/api/orders'\nget(f'{BASE}/{id}')",
    ),
    "a position": ("A row SHALL have 5 cells.", "cell = row[5]", "cell = row[6]"),
    "a number in a name": ("It SHALL know the model GPT-5.", "model_cost = 5", "model_cost = 6"),
    "an example": ("It SHALL count orders (e.g. 7).", "orders = 7", "orders = 8"),
    "a release": ("It SHALL tag a version as `1.2.0`.", "version = '1.2.0'", "version = '1.3.0'"),
    "more words": ('It SHALL say "No such order".', "a('No such order')", "a('No such order!')"),
    "a message on two lines": (
        'It SHALL say "No such order here".',
        "a('No such order here')",
        "a('No such '\n  'order here')",
    ),
    "a condition turned round": (
        "A guest SHALL have the role `none`.",
        "guest = role == 'none'",
        "guest = role != 'admin'",
    ),
    "a numbered step": ("A step SHALL have 6 parts.", "step('6. Pay')", "step('7. Pay')"),
    "a parameter's name": ("It SHALL offer `find(orderId)`.", "a('orderId')", "a('other')"),
    "a sample": ("It SHALL take a tag (e.g. `on-sale`).", "tag = 'on-sale'", "tag = 'new'"),
    "a mention in a longer command": (
        "`npm run build` SHALL make the bundle.",
        {"a.py": "a('npm run build && node tests/all.js --fast')\nb('npm run build')\n"},
        {"a.py": "a('make && node tests/all.js --fast')\nb('npm run build')\n"},
    ),
    "one more flag": ("It SHALL run `npx a/b`.", "run('npx a/b')", "run('npx -y a/b')"),
    "what is ruled out": ("It SHALL NOT send `X-Debug`.", "h('X-Debug')", "h('X-Other')"),
    "a status by its name": (MISSING, "order_status = 404", "order_status = HTTPStatus.NOT_FOUND"),
    "a renamed local": ("An order SHALL have `total`.", "total = 1\nf(total)", "n = 1\nf(n)"),
    "an import": (
        "It SHALL use `left-pad`.",
        {"a.ts": "import pad from 'left-pad';\n"},
        {"a.ts": "import pad from './pad';\n"},
    ),
    "a move to another file": (
        "It SHALL answer `/livez`.",
        {"a.py": "get('/livez')\n"},
        {"a.py": "get(paths.LIVE)\n", "paths.py": "LIVE = '/livez'\n"},
    ),
    "one of two uses": (
        "It SHALL fail with `out_of_stock`.",
        {"a.py": "a()\nfail('out_of_stock')\n", "b.py": "fail('out_of_stock')\n"},
        {"a.py": "a()\n"},
    ),
    "a test": (PASSWORD, {"tests/a.py": "PASSWORD = 72\n"}, {"tests/a.py": "PASSWORD = 80\n"}),
    "a test in the same file": (
        PASSWORD,
        {"a.rs": RUST_TEST},
        {"a.rs": RUST_TEST.replace("72", "80")},
    ),
    "prose": (PASSWORD, {"a/b.md": "password = 72\n"}, {"a/b.md": "password = 80\n"}),
}  # fmt: skip


@pytest.mark.parametrize("name", PASSES)
def test_these_contradict_nothing(repo, name):
    assert contradictions(repo, *PASSES[name]) == []


def test_a_file_saved_on_windows_reads_the_same(repo):
    def saved(text):
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    before = {SPEC: saved(spec(Rule=PASSWORD)), "a.py": saved("MAX_PASSWORD = 72\n")}
    found = contradictions(repo, PASSWORD, before, {"a.py": saved("MAX_PASSWORD = 80\n")})
    assert found == ["72, and the code now says 80"]


@pytest.mark.parametrize(
    ("edited", "contradicts"),
    [("locales/zh-CN.json", False), ("locales/de/app.json", False), ("locales/en-US.json", True)],
)
def test_translating_a_stated_message_contradicts_nothing(repo, edited, contradicts):
    message = '{\n  "sort": "Most reset credits"\n}\n'
    before = dict.fromkeys([edited, "locales/en-US.json", "locales/fr.json"], message)
    after = {edited: message.replace("Most reset credits", "Meiste Gutschriften")}
    text = 'The list SHALL offer a "Most reset credits" order.'
    assert bool(contradictions(repo, text, before, after)) == contradicts


def test_a_value_that_stands_alone_is_named_by_its_function(repo):
    code = (
        "fn default_width_pct() -> u16 {\n    30\n}\nconst WIDTH_STEPS: u16 = 30;\n"
        "#[cfg(test)]\nmod tests {\n    const PREVIEW_WIDTH_PCT: u16 = 30;\n}\n"
    )
    text = "The preview SHALL have a `width_pct` of 30."
    after = {"a.rs": code.replace("30", "40", 1)}
    assert contradictions(repo, text, {"a.rs": code}, after) == ["30, and the code now says 40"]
