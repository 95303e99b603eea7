microtome_module(slice IMPORTS rs csp)
