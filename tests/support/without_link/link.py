"""Link multicasts, so it is hidden from every test that has no network of its own."""

raise ImportError("hidden")
