"""The parts of the surface. Each draws the instrument's state, and posts what is done to it."""
