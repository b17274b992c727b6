"""The GitHub Action: from an event to a verdict, and from a verdict to the pull request."""
