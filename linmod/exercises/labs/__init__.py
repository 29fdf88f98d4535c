"""The lab of each chapter, a module each: see docs/exercises.md."""
