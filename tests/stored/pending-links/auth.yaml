requirements:
  Lockout:
    - shop/login.py::lock_out
pending:
  - shop/login.py::lock_out
rejected:
  Cookie:
    - "**::*"
