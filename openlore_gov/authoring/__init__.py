"""Commands that write links and acknowledgements for the user."""
