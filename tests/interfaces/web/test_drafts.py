import os

from openlore_gov.interfaces.web.drafts import Draft, Drafts


def test_drafts_are_private_and_last_until_they_are_dropped_or_expire(tmp_path):
    drafts = Drafts(str(tmp_path))
    drafts.keep(Draft("old", "Forgotten"))
    (file,) = tmp_path.rglob("*.json")
    os.utime(file, (0, 0))
    for form, value in (("../a", "One"), ("b", "Two"), ("../a", {"title": "Three"}), ("b", None)):
        drafts.keep(Draft(form, value))
    assert Drafts(str(tmp_path)).read() == [Draft("../a", {"title": "Three"})]
    assert not file.exists()
    assert file.parent.stat().st_mode & 0o077 == 0
