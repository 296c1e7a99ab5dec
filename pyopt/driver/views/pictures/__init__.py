"""The pictures in the report: which invocation writes which element."""
