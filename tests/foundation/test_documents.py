import pytest


@pytest.mark.parametrize(
    "command",
    ["drift --output", "export --output", "digest --output", "view --export", "ci --junit"],
)
def test_a_folder_or_a_dash_is_refused_as_a_file_to_write(shop, command):
    assert "shop is a folder" in shop.sh(f"openlore {command} shop", code=2)
    assert "not standard output" in shop.sh(f"openlore {command} -", code=2)


def test_a_pipe_is_written_to_and_not_replaced(shop):
    shop.sh("mkfifo pipe; cat pipe >read & openlore digest --output pipe; wait; test -p pipe")
    assert "Lockout" in shop.read("read")


def test_a_failed_write_names_the_file_that_was_asked_for(shop):
    assert "run: README.md/x/y: " in shop.sh("openlore digest --output README.md/x/y", code=2)
