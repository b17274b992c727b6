import datetime
import ssl
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from openlore_gov.foundation import config, llm
from openlore_gov.foundation.llm import endpoints
from openlore_gov.foundation.llm.providers import PROVIDERS
from openlore_gov.foundation.workspace import Workspace
from openlore_gov.interfaces.cli.console import model_options, pass_console
from tests.foundation.llm.asking import YES, ask, connect
from tests.foundation.llm.server import KEY, OpenAiServer

NPM = {"model": "claude-sonnet-4-6", "domains": "auto"}
NEVER_ASKED = "http://127.0.0.1/v1"


@pytest.fixture
def setenv(monkeypatch):
    return lambda **variables: [monkeypatch.setenv(*each) for each in variables.items()]


@pytest.fixture
def local():
    with OpenAiServer() as server:
        server.replies(YES)
        yield server


@pytest.fixture
def self_signed(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now.replace(year=2400))
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (tmp_path / "server.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
        + draft.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "server.pem")
    with OpenAiServer(tls) as server:
        server.replies(YES)
        yield server


@pytest.mark.parametrize(
    ("variables", "generation", "name"),
    [
        ({"OPENAI_API_KEY": "k", "ANTHROPIC_API_KEY": "k"}, {}, "anthropic/claude-sonnet-4-6"),
        ({"OPENAI_API_KEY": "k", "GEMINI_API_KEY": "k"}, NPM, "gemini/gemini-flash-latest"),
        ({"OPENAI_API_KEY": "k"}, {"model": "o3"}, "openai/o3"),
        ({"OPENAI_API_KEY": "k", "OPENLORE_MODEL": "o4"}, {"model": "o3"}, "openai/o4"),
        ({"ANTHROPIC_API_KEY": "k"}, {**NPM, "provider": "copilot"}, "copilot/claude-sonnet-4-6"),
        (
            {"OPENLORE_PROVIDER": "copilot"},
            {"provider": "gemini", "model": "g"},
            "copilot/claude-sonnet-5.5",
        ),
        ({"OPENAI_API_KEY": "k"}, {}, "openai/gpt-6-luna"),
        ({"OPENAI_COMPAT_BASE_URL": NEVER_ASKED}, {"model": "m"}, "openai-compat/m"),
    ],
)
def test_the_environment_beats_the_config(setenv, variables, generation, name):
    setenv(**variables)
    assert connect({"generation": generation}).name == name


@pytest.mark.parametrize(
    ("provider", "remedy"),
    [
        ("", "Set ANTHROPIC_API_KEY, GEMINI_API_KEY or OPENAI_API_KEY"),
        ("gemini", "Set GEMINI_API_KEY"),
        ("openai-compat", "Set OPENAI_COMPAT_BASE_URL"),
        ("codex-cli", "one of anthropic, openai"),
        ("mistral-vibe", "set MISTRAL_VIBE_CLI"),
    ],
)
def test_without_a_model_the_message_says_what_to_set(setenv, tmp_path, provider, remedy):
    setenv(PATH=str(tmp_path))
    with pytest.raises(llm.NoModelError, match=remedy):
        connect({"generation": {"provider": provider}})


@pytest.mark.parametrize(
    "url", ["localhost:8080", "file:///a", "http://[", "http://a:b", "http://"]
)
def test_a_bad_address_is_named(url):
    with pytest.raises(llm.ModelError, match="not an http or https address"):
        connect(api_base=url)


def test_a_mangled_key_is_not_shown(setenv):
    setenv(OPENAI_API_KEY="first\nsecond")
    with pytest.raises(llm.ModelError, match=r"^OPENAI_API_KEY holds characters that no key has"):
        connect()


@pytest.mark.parametrize(
    ("key", "variable"),
    [
        ("ANTHROPIC_API_KEY", "ANTHROPIC_API_BASE"),
        ("OPENAI_API_KEY", "OPENAI_API_BASE"),
        ("OPENAI_COMPAT_API_KEY", "OPENAI_COMPAT_BASE_URL"),
    ],
)
def test_a_tracked_config_cannot_say_where_a_key_goes(setenv, local, key, variable):
    setenv(**{key: KEY})
    with pytest.raises(llm.ModelError, match=f"set {variable}={local.url}"):
        connect({"llm": {"apiBase": local.url}})


@pytest.mark.parametrize(
    "url", ["https://a.invalid/v1", "http://localhost.invalid/v1", "http://localhost@a.invalid/v1"]
)
def test_a_tracked_config_cannot_send_code_to_another_machine(setenv, url):
    """`connect` sends nothing."""
    for settings in (
        {"generation": {"provider": "openai-compat", "openaiCompatBaseUrl": url}},
        {"generation": {"provider": "openai-compat"}, "llm": {"apiBase": url}},
    ):
        with pytest.raises(llm.ModelError, match=f"your code is sent.*COMPAT_BASE_URL={url}"):
            connect(settings)
        assert connect(settings, is_tracked=False)
        assert connect(settings, api_base=url)


@pytest.mark.parametrize("is_tracked", [True, False])
def test_a_tracked_config_cannot_switch_off_tls_checks_for_another_machine(is_tracked):
    settings = config.parse('{"llm": {"sslVerify": false}}', config.PATH)
    server, options = PROVIDERS["openai-compat"], llm.Options(api_base="https://a.invalid")
    endpoint = endpoints.resolve("openai-compat", server, settings, options, is_tracked=is_tracked)
    assert endpoint.checks_tls == is_tracked


def test_a_tracked_config_may_name_the_usual_server(setenv):
    setenv(ANTHROPIC_API_KEY=KEY)
    assert connect({"llm": {"apiBase": "https://api.anthropic.com/v1"}})


def test_a_server_from_the_config_gets_a_key_only_if_the_config_is_untracked(setenv, local):
    settings = {"generation": {"provider": "openai-compat", "openaiCompatBaseUrl": local.url}}
    setenv(OPENAI_API_KEY="another", ANTHROPIC_API_KEY="another")
    ask(settings)
    setenv(OPENAI_COMPAT_API_KEY=KEY)
    ask(settings, is_tracked=False)
    assert [each[1]["Authorization"] for each in local.received] == [None, f"Bearer {KEY}"]


def test_a_projects_config_is_the_users_own_only_if_ignored_or_given(setenv, local, repo):
    setenv(ANTHROPIC_API_KEY=KEY)
    path = "shop/.openlore/config.json"
    repo.write({path: {"llm": {"apiBase": local.url}, "generation": {"model": "m"}}})
    with Workspace(str(repo.path)) as workspace:
        repo.write({".gitignore": ".openlore/\n"})
        assert llm.for_project(workspace, "shop").name == "anthropic/m"
        repo.sh(f"git add -f {path}")
        with pytest.raises(llm.ModelError, match="a tracked config cannot choose"):
            llm.for_project(workspace, "shop")
        given = config.from_file(str(repo.path / path))
        assert llm.for_project(workspace, "", given=given).name == "anthropic/m"


def test_the_users_address_beats_the_configs(model_server, local):
    model_server.replies(YES)
    assert ask({"llm": {"apiBase": local.url}}).holds
    assert not local.received


@pytest.mark.parametrize(
    "lax", [{"generation": {"skipSslVerify": True}}, {"llm": {"sslVerify": False}}]
)
def test_a_tracked_config_cannot_switch_off_tls_checks_for_a_key(setenv, self_signed, lax):
    setenv(OPENAI_COMPAT_BASE_URL=self_signed.url)
    assert ask(lax).holds
    setenv(OPENAI_COMPAT_API_KEY=KEY)
    with pytest.raises(llm.ModelError, match=r"is not trusted .* pass --insecure"):
        ask(lax)
    assert len(self_signed.received) == 1
    assert ask(lax, is_tracked=False) == ask(insecure=True)


def test_model_settings_are_no_part_of_the_policy():
    text = """{
        "generation": {"provider": "codex-cli", "domains": ["a"], "timeout": 1, "later": 1},
        "llm": {"sslVerify": false}, "decisions": {"consolidate": true}
    }"""
    settings = config.parse(text, config.PATH)
    assert (settings.generation.domains, settings.decisions.consolidate) == (("a",), True)
    assert settings.policy == config.Config().policy


def test_flags_stand_before_or_after_the_command():
    seen = []
    root = model_options(click.Group())
    root.command("ask")(model_options(pass_console(lambda x: seen.append(x.llm_options("m")))))
    CliRunner().invoke(root, ["--insecure", "--timeout", "5", "ask", "--api-base", NEVER_ASKED])
    assert seen == [llm.Options("m", NEVER_ASKED, insecure=True, timeout_ms=5)]


def test_nothing_heavy_is_imported_before_a_request(model_server):
    script = (
        "import sys, openlore_gov.interfaces.cli\n"
        "assert 'openlore_gov.foundation.llm' not in sys.modules\n"
        "from openlore_gov.foundation import config, llm\n"
        "llm.connect(config.Config(), is_tracked=True)\n"
        "assert not sys.modules.keys() & {'anthropic', 'httpx2', 'pydantic'}"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
