microtome_module(engine IMPORTS logic LIBRARIES hwy::hwy TBB::tbb system::cadical system::bdd system::gmpxx system::gmp)
