"""Who is in each shot? Shots, people and keyframes from videos and photo albums."""
