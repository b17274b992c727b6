"""`openlore view`: one page, and the loopback server or the single file that holds it."""
