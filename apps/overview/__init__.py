"""Pages that draw on every other app: a workspace's home, a bill's findings, news and the example."""
