microtome_module(formats IMPORTS support rs crn csp LIBRARIES system::sbml nlohmann_json::nlohmann_json)
