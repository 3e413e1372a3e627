"""What was measured together, and so must be held out together; and where that is not enough."""
