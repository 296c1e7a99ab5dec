"""What the ops of each module of `dialects/transform` do. A module loads when a script first runs one of its ops."""
