"""Taylor steps for any layered program. docs/methods/taylor-layered.md has the argument."""
