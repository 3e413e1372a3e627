"""Writing, building and uploading PlatformIO projects."""
