microtome_module(csp IMPORTS logic engine LIBRARIES system::z3)
