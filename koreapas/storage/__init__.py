"""What is stored on disk: its versions and migrations, its checksums, and when it may be replaced."""
