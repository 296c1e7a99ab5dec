"""`pyopt-run`: runs one function of a file, in the interpreter or on a device."""
