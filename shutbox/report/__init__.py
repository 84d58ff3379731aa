"""What a notebook calls: what it says, and saving its figures, tables and numbers."""
