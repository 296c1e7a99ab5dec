"""pyopt: an mlir-opt for GPU code generation. The public interface is the `pyopt` command."""

__version__ = "0.1.0"
