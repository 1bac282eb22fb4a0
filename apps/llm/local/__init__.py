"""The embedded model: `host` keeps one `child` process, which fetches, checks, loads and runs it."""
