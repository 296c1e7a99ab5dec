"""Pads the operands of structured ops to static sizes, and moves or spells out `tensor.pad`."""
