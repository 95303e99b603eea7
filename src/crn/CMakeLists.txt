microtome_module(crn IMPORTS logic engine LIBRARIES hwy::hwy TBB::tbb)
# A fused multiply-add rounds differently, and a seed must give the same run on every processor.
target_compile_options(microtome_crn PRIVATE -ffp-contract=off)
