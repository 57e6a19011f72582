"""The integrator for networks of tanh units. docs/methods/taylor.md has the argument."""
