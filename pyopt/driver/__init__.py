"""One run of the tool: read, split, run a pipeline, check diagnostics, write."""
