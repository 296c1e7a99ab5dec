"""From the words of a command line to settings and a pipeline."""
