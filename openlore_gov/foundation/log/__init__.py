"""The shared log of events, and the notes on commits. It does not know what an event means."""

REF = "refs/openlore/log"
