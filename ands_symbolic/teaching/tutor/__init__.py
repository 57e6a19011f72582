"""The tutor. It returns data: the terminal and the notebook each show that in their own way."""
