"""Runs scripts in the transform dialect. `actions/` says what each op does, by calling the shared transforms."""
