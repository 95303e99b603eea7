microtome_module(support LIBRARIES fmt::fmt)
