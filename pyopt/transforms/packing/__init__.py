"""Moves the operands of structured ops into tiles, and lowers `linalg.pack` and `linalg.unpack`."""
