"""Operations that write a team's files: links and acknowledgements, specs, and tests."""
