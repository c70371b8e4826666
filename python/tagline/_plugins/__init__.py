"""Plugins that are written in Python. python/plugins/stage.cpp puts them behind the C ABI."""
