"""The meaning of each dialect's ops, in a module of its name that is loaded when one of them first runs."""
