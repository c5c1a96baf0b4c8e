"""What holds whatever the scores say: keys that must be equal, and the user's decisions."""
