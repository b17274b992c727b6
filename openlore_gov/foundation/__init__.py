"""What every other package builds on: git, the log, models, the cache, the config and errors."""
