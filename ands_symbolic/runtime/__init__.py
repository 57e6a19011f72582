"""What every computation runs on: errors, the time budget and workers. It knows no mathematics."""
