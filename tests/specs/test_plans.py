from openlore_gov.specs import plans

STORY = """\
It is like `old/way.py`.

- [x] Task 1: Lock (AC: 1, 2)
  - [x] 1.1 Count in `auth/lock.py`
- [ ]* 2. Mail in src\\mail.ts
  - _Requirements: 3.1_

| Requirement | Component |
|---|---|
| 4.1-4.3 | Mailer |

| Step | Time |
|---|---|
| 5 | soon |

### File List
#### New
- auth/api.py (new)
### Notes
- auth/other.py
"""


def test_a_plan_gives_the_files_and_citations_of_each_task_row_and_list():
    assert sorted((x.line, x.keys, x.files, x.is_work) for x in plans.parse(STORY)) == [
        (1, [], ["old/way.py"], False),
        (3, ["AC1", "AC2"], [], True),
        (4, ["AC1", "AC2"], ["auth/lock.py"], True),
        (5, ["REQ3"], ["src/mail.ts"], True),
        (10, ["REQ4"], [], False),
        (18, [], ["auth/api.py"], True),
        (20, [], ["auth/other.py"], False),
    ]


def test_ticking_a_task_changes_nothing():
    assert plans.parse(STORY.replace("[ ]", "[x]")) == plans.parse(STORY)
