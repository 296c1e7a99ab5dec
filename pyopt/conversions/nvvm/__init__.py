"""What an NVIDIA GPU adds to the lowering to LLVM."""
