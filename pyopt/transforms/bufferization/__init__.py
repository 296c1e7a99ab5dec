"""Turns tensors into buffers, and frees those again.

| module | its job |
| --- | --- |
| `one_shot` | runs the steps below on each function, callees first |
| `timeline` | numbers the ops, and tells whether a write can run between a definition and a read |
| `flow` | gathers what the ops say of their operands: which tensors are read, and where their contents come from |
| `alias_sets` | the tensors that may be in one buffer, with its reads and writes indexed by time |
| `in_place` | decides for each operand whether the op may work on its buffer |
| `buffer_types` | finds the memref type of each tensor |
| `ownership`, `lowering` | insert `bufferization.dealloc`, and spell it out |
| `origins` | tells whether two memrefs are in one allocation |
| `signatures` | changes which results a function has |
| `placement` | follows the new buffers, to tell where each could be allocated instead |
"""
