"""The thesis as data: one package a chapter, one module a statement."""
