"""Calls a function from outside the program, also after a conversion changed its signature."""
