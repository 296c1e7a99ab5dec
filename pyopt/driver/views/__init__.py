"""Ways to watch a pipeline at work. Each is imported only when its flag is given."""
