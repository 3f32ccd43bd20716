"""Read the tables that instruments and spreadsheets write: from a file, to cells, to a Run."""
