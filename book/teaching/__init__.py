"""What a lecturer needs and a reader does not. None of it is on the site."""
