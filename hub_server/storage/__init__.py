"""Database engines, tables and blob stores."""
