microtome_module(csp IMPORTS logic engine LIBRARIES system::z3 nlohmann_json::nlohmann_json)
