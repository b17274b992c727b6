"""Variables that settings libraries read. `!` marks a required one, and `=` one with a default."""

import pytest

from openlore_gov.graph.inventory import listing
from tests.graph.inventory.test_listing import Entries

CASES = {
    "pydantic": (
        {
            "base.py": """
                from pydantic_settings import BaseSettings, SettingsConfigDict
                PREFIX = "app_"
                class Base(BaseSettings):
                    model_config = SettingsConfigDict(env_prefix=PREFIX, env_nested_delimiter="__")
                    debug: bool = False
                """,
            "a.py": """
                from base import Base
                from pydantic import AliasChoices, BaseModel, Field
                class Db(BaseModel):
                    host: str
                    port: int = 1
                class Settings(Base):
                    model_config = {"extra": "ignore"}
                    key: str
                    size: int = Field(..., gt=0)
                    home: str = Field(default_factory=str)
                    note: str | None = None
                    token: str = Field(validation_alias=AliasChoices("token", "OLD"))
                    mode: Annotated[str, Field(alias="MODE")] = "a"
                    db: Db
                    _private: int = 1
                    shared: ClassVar[int] = 1
                    def method(self):
                        local: int = 1
                """,
        },
        "APP_DB APP_DB__HOST! APP_DB__PORT= APP_DEBUG= APP_HOME= APP_KEY! APP_NOTE APP_SIZE! "
        "MODE= OLD TOKEN!",
    ),
    "pydantic 1": (
        {
            "a.py": """
                import pydantic
                class Settings(pydantic.BaseSettings):
                    a: Optional[int]
                    b: int = pydantic.Field(1, env="Bee")
                    class Config:
                        env_prefix = "x_"
                        case_sensitive = True
                """
        },
        "Bee= x_a",
    ),
    "readers": (
        {
            "env.py": "import environ\nenv = environ.Env()",
            "a.py": """
                from decouple import config
                from env import env
                env("A"), env.bool("B", False), config("C", default=1), print("D")
                """,
        },
        "A! B= C=",
    ),
    "go": (
        {"a.go": 'package a\ntype C struct {\nA int `env:"A,required"`\nB int `env:"B"`\n}'},
        "A! B",
    ),
    "nestjs": (
        {
            "a.ts": """
                import { ConfigService } from "@nestjs/config"
                function f(c: ConfigService) {
                  c.getOrThrow("A"); c.get<number>("B", 1); c.get("c.d")
                }
                """
        },
        "A! B=",
    ),
    "spring": (
        {
            "A.java": """
                import org.springframework.beans.factory.annotation.Value;
                class A { @Value("${A}") String a; A(@Value("${B:1}") int b) {} }
                """
        },
        "A! B=",
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_settings_are_variables(files, expected):
    found = listing.env_vars(Entries(files))
    assert [x.name + "!" * x.required + "=" * x.has_default for x in found] == expected.split()
