"""The certified Taylor integrator behind ``flow``. docs/flows.md gives its argument in full."""
