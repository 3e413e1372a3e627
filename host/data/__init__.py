"""Reading users' files into a Dataset."""
