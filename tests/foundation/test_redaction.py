import pytest

from openlore_gov.foundation.redaction import redact

# Made of parts, so that no scanner takes this file for a leak.
RANDOM = "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6kL9n"
BEGIN, END = (f"-----{each} RSA PRIVATE" + " KEY-----" for each in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("use({})", f"sk-ant-api03-{RANDOM}"),
        ("-{}", f"ghp_{RANDOM}"),
        ("id {}.", "AKIA" + RANDOM[:16].upper()),
        ("?k={}&", "AIza" + RANDOM[:35]),
        ("'{}'", f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}"),
        ("postgres://app:{}@db/shop", "p@ss"),
        ("redis://:{}@cache", "hunter"),
        ("Authorization: Bearer {}", RANDOM),
        ('password = "{}"', "hunter"),
        ('PASSWORD = "{}"', "Tr0ub{4}dor&3"),
        ('  "clientSecret": "{}",', "swordfish"),
        ("api_key: str = '{}'", RANDOM),
        ('config["token"] = "{}"', RANDOM),
        ('apiKey := "{}"', RANDOM),
        ("SECRET_KEY = '{}'", "django-insecure-a8#k2(x"),
        ('PASSWORD = """{}"""', "hunter"),
        ('CLIENT_SECRET = (\n    "{}"\n)', RANDOM),
        ('String API_KEY =\n    "{}";', RANDOM),
        ('var jwtSecret = []byte("{}")', "swordfish"),
        ("jwtSecret = process.env.JWT_SECRET || '{}'", "swordfish"),
        ('TOKEN = os.environ.get("API_TOKEN", "{}")', RANDOM),
        ('"host=db password={} port=1"', "hunter"),
        ('source.setPassword("{}")', "hunter"),
        ("+export DB_PASSWORD={}", "hunter"),
        ("API_TOKEN={} ./deploy", RANDOM),
        ("  password: {}\n", "hunter2"),
        ("aws_secret_access_key = {}", f"{RANDOM}/x"),
        ('os.getenv("DB_PASSWORD", "{}")', "hunter"),
        ('run(["mysql", "--password", "{}"])', "hunter"),
        ('requests.get(url, auth=("admin", "{}"))', "hunter"),
        ("<password>{}</password>", "hunter"),
        ("docker login -u me -p {} registry", "hunter"),
        ("The password for the old admin account is {}.", "hunter2"),
        ('connect("prod", "admin", "{}")', "Tr0ub4dor3xx"),
        ("Log in to the staging login with {} today", "Zq17xwA9x7w"),
        ("Server=db;Password={};", "hunter"),
        ("https://example.invalid/?access_token={}&a=1", RANDOM),
    ],
)
def test_a_secret_is_taken_out(place, secret):
    assert redact(place.format(secret)) == place.format("[REDACTED]")


@pytest.mark.parametrize(
    "code",
    [
        "password = request.form['password']",
        "login(password=password, token=token2)",
        "    password: str\n    secret: Base64Str\n    token = self.sha256\n",
        'token = "identifier"',
        'fields = ["password", "email"]',
        'os.getenv("TOKEN_FILE", "token.txt")',
        "<password>${DB_PASSWORD}</password>",
        "class OAuth2Sha256Base64V2Token",
        "password: z.string().min(1),",
        "func refresh(token *oauth2.Token)",
        "The secret is base64-encoded, and the password is Argon2id-hashed.",
        "A secret is 256-bit. Add a --token option, and the --password flag.",
        'PASSWORD = "password"',
        'secret = "${APP_SECRET}"',
        'api_key = "OPENAI_API_KEY"',
        '"password": "Must be long enough"',
        'if password == "":',
        "DB_PASSWORD=$PASSWORD",
        "DB_PASSWORD=os.environ[name]",
        'f"postgres://{user}:{password}@db"',
        "http://localhost:8080/@me",
        "commit = '98adf472932671f13900649deb5ece93130d317c'",
        "class sk-learn-compatible-estimator-v2 task-1234567890123456789012",
        "Basic authentication",
        'def check(password):\n    """Checks."""',
        'if not password:\n    "Explained"',
        "connect(host=host, password=password)",
        f'text.startswith("{BEGIN}") and text.endswith("{END}")',
    ],
)
def test_code_is_left_alone(code):
    assert redact(code) == code


@pytest.mark.parametrize(
    "text",
    [
        f"{BEGIN}\n{RANDOM}\nc2hvcnQ=\n{END}\nafter",
        f'key = "{BEGIN}\\n{RANDOM}\\nc2hvcnQ=\\n{END}"\nafter',
        f"+{BEGIN}\n+{RANDOM}\n+{RANDOM}\nafter",
    ],
)
def test_a_private_key_goes_and_line_numbers_stay(text):
    clean = redact(text)
    assert not any(each in clean for each in (RANDOM, "c2hvcnQ"))
    assert (clean.count("\n"), clean[-5:]) == (text.count("\n"), "after")


def test_this_process_s_secrets_go_wherever_they_stand(monkeypatch):
    values = {"DEPLOY_TOKEN": "plain-words-1", "DB_PASSWORD": "postgres", "EDITOR": "vim-9.1.0"}
    for name, value in values.items():
        monkeypatch.setenv(name, value)
    assert redact(" ".join(values.values())) == "[REDACTED] postgres vim-9.1.0"
