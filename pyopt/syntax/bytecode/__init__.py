"""MLIR's binary format. Only a run that reads or writes it imports these modules."""
