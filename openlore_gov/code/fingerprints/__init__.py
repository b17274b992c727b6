"""What every language's fingerprint rules are written with."""
