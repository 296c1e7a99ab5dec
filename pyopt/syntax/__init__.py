"""Between text and IR: the reader, the printer, and the assembly formats that drive both."""
