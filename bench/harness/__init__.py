"""What race.py, scale.py and soak.py share."""
