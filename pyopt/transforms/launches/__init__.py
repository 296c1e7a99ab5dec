"""What the passes on hand-written kernels share: which values differ between threads, and a copy for one launch."""
