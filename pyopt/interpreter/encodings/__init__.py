"""What ops do, in terms of the solver. Each module mirrors the meanings of the same name in `dialects/`."""
