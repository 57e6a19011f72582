"""Chapter 2: dynamical systems, and the problem of learning one."""
