"""Long implicit steps for stiff models. docs/methods/stiff.md gives their argument."""
