"""What the tensor and memref dialects share. This is no dialect."""
