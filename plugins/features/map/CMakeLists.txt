tagline_builtin_plugin(map)
