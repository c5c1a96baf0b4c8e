"""Where input comes from: paths, their bytes, the limits on their size, and what the user said about them."""
