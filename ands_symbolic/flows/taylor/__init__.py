"""The certified Taylor integrator behind ``flow``. docs/methods/taylor.md gives its argument."""
