"""Work with a running board: recording, checking an upload, and output for other programs."""
