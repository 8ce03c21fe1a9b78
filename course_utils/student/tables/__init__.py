"""Read a CSV file or a workbook as people really save it."""
