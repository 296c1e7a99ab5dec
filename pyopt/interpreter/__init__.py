"""What ops mean: runs functions on NumPy. Nothing imports it until something has to run."""
