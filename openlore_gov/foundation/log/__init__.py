"""The shared log of events, and the notes on commits. Other packages give events their meaning."""

REF = "refs/openlore/log"
