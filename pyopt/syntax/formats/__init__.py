"""Assembly formats: one description of an op's text, from which both its reader and its printer come."""
