"""What `pyopt-run`, `pyopt-reduce`, `pyopt-checks` and `pyopt-translate` do."""
