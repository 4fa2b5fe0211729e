"""From a user's file to a table: formats, column types and warnings."""
