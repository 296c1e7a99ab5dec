"""Faster ways to read and print lines that repeat. docs/performance.md says what each gains."""
