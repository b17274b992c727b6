requirements:
  Captures are private and durable:
    - openlore_gov/learnings/captures.py::Conversation.add
  A reply is answered once:
    - openlore_gov/learnings/turns.py::unanswered
  Only an approval shares:
    - openlore_gov/learnings/review.py::submit
  Wide learnings need an owner:
    - openlore_gov/learnings/policy.py::needs_owner
  Delivery is by scope:
    - openlore_gov/learnings/delivery.py::in_scope
  The corrected agent is asked:
    - openlore_gov/interfaces/agents/handlers.py::_Handler._request
  A statement drops its complaint:
    - openlore_gov/learnings/complaints.py::dropped
  A held learning is not sent again:
    - openlore_gov/interfaces/agents/handlers.py::_Handler._not_held
