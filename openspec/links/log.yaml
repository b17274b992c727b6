requirements:
  No confirmed event is lost:
    - openlore_gov/foundation/git/refs.py::advance
    - openlore_gov/foundation/log/sync.py::Exchange
  A lost log comes back:
    - openlore_gov/foundation/log/kept_ref.py::tip
  Unknown events are passed on:
    - openlore_gov/foundation/log/events.py::parse
    - openlore_gov/foundation/log/event_store.py::read
  The log has one home:
    - openlore_gov/foundation/log/home.py::remote_to_sync
    - openlore_gov/gates/sharing.py::PushSync._is_due
  Private drafts stay behind:
    - openlore_gov/gates/sharing.py::PushSync._held_back
  A push cannot destroy the log:
    - openlore_gov/gates/protected_refs.py::refusal
  Secrets are redacted:
    - openlore_gov/interfaces/reports/secrets.py::redacted
    - openlore_gov/decisions/composing.py::validated
