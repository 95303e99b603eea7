microtome_module(csp IMPORTS logic engine)
