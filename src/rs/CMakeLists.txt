microtome_module(rs IMPORTS engine)
