import pytest


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("openlore dri", "drift"),
        ("openlore-gov drift --sta", "--staged"),
        ("openlore connect --agent cur", "cursor"),
    ],
)
def test_bash_completes(repo, typed, offered):
    program, *words = typed.split()
    script = f"""
        eval "$(openlore completion bash)"
        COMP_WORDS=({typed}) COMP_CWORD={len(words)}
        _{program.replace("-", "_")}_completion {program}
        echo $COMPREPLY
    """
    assert repo.sh("bash", stdin=script).strip() == offered


def test_tab_completes_a_path(shop):
    keys = 'eval "$(openlore completion bash)"\nopenlore why shop/lo\t\nexit\n'
    assert "Lockout" in shop.sh("bash --norc -i", stdin=keys, HISTFILE="/dev/null", code=None)
