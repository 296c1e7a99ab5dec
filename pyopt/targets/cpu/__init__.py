"""Runs a function of the llvm dialect on this machine's processor, with the LLVM in llvmlite.

entry      a function that takes and gives all values as a row of 64-bit slots
memory     reads memrefs through their descriptors
process    compiles and calls, in a process that may crash
runtime    the functions that programs call: printing, clocks and `abort`
"""
