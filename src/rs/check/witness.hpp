// Witnesses are checked on the textbook semantics, which shares no code with the engines that find them.
#pragma once

#include "rs/check/answer.hpp"
#include "rs/sim/trace.hpp"

namespace microtome::analysis {

/// The model with its uncertain parts settled. A reaction that is not there keeps its number and has no effect,
/// not even on the labels R and I.
rs::Model completed(rs::Model model, const Assumptions& completion);

rs::Trace trace_of_witness(const rs::Model& model, const Witness& witness);

/// Throws InternalError unless the witness is a run of the model that ends as it says, and its findings hold.
void confirm_run(const rs::Model& model, const Witness& witness, const Budget& budget);

/// Also confirms that the run answers the query. Shortens its loop where that can be done, and fills in its
/// findings.
void confirm_answer(const rs::Model& model, const RunQuery& query, Witness& witness, const Budget& budget);

}  // namespace microtome::analysis
