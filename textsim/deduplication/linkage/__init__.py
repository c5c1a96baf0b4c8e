"""The linkages that build whole groups: connected components, and average linkage."""
