// Witnesses are checked on the textbook semantics, which shares no code with the engines that find them.
#pragma once

#include "rs/check/answer.hpp"
#include "rs/sim/trace.hpp"

namespace microtome::rs {

/// The model with its uncertain parts settled. A reaction that is not there keeps its number and has no effect,
/// not even on the labels R and I.
Model completed(Model model, const Assumptions& completion);

Trace trace_of_witness(const Model& model, const Witness& witness);

/// Throws InternalError unless the witness is a run of the model that ends as it says, and its findings hold.
void confirm_run(const Model& model, const Witness& witness, const Budget& budget);

/// Also confirms that the run answers the query. Shortens its loop where that can be done, and fills in its
/// findings.
void confirm_answer(const Model& model, const RunQuery& query, Witness& witness, const Budget& budget);

}  // namespace microtome::rs
