"""A package, so that Playwright and its event loop stop before other tests start."""
