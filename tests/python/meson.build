# The tests here need a Python environment of their own, so tests/python/run drives them.
