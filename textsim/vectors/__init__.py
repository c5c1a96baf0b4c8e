"""Reading collections, counting, weighting and scaling."""
