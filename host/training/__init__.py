"""From a Dataset to a scored model."""
