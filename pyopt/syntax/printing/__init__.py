"""From IR to text, as mlir-opt prints it."""
