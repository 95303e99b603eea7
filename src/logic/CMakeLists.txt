microtome_module(logic IMPORTS support)
