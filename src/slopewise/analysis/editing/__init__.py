"""Making an edit so that amounts keep their meaning when it converts a column to another unit."""
