"""The commands, by topic. ``cli/app.py`` lists them."""
