"""Where trajectories end. docs/methods/convergence.md has the arguments."""
