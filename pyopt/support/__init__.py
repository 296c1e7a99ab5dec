"""Source files, diagnostics and limits: what every other layer stands on."""
