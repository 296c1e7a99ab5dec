"""From text to IR, token by token."""
