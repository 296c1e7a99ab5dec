"""What the conversions to SPIR-V share: the type converter, the target, addressing, and the vector patterns."""
