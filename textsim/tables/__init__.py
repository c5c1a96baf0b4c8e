"""Tables in memory: cells, column names, and the documents that columns hold."""
