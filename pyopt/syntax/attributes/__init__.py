"""What dialects declare their types, their attributes and the attribute fields of their ops with."""
