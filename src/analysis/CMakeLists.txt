microtome_module(analysis IMPORTS slice crn)
