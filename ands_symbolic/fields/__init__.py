"""A model as the numerical questions see it: a vector field, in floats and in balls."""
