# The filler's suites.
