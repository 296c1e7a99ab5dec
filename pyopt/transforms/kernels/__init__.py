"""Turns ops on tensors and memrefs into the code of GPU kernels.

A tensor is treated as a function from indices to an element, and is computed where it is read. So a reshape, a
transposition or a pad only changes the indices of what follows, and any chain of ops can be one kernel.

| module | its job |
| --- | --- |
| `indices`, `shapes` | indices and sizes as formulas |
| `rearrangements`, `nests` | where an op takes an element from, and how it computes one |
| `traces`, `fusion` | which elements a kernel reads, and so which tensors must be stored |
| `schedules` | how a kernel's elements are shared out among invocations |
| `emitter`, `memory`, `elements`, `reductions`, `searches`, `generation` | the code |
"""
