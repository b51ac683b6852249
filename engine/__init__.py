"""Everything that the instrument does, with no screen."""
