// The sentences that the text and the page of `check` share.
#pragma once

#include "rs/check/check.hpp"

namespace microtome::rs {

/// The formula as it was understood.
std::string property_text(const Model& model, const logic::Formula& formula);

/// How the verdict was reached, or what stood in the way.
std::vector<std::string> verdict_sentences(const Model& model, const CheckResult& result);

/// What kind of run the witness is, and how it ends.
std::vector<std::string> witness_sentences(const Model& model, const CheckResult& result);

/// The context process that gives exactly the witness's contexts.
std::string witness_process(const Model& model, const Witness& witness);

/// "reaction 7 'bind', line 21" or "a at the start".
std::string part_text(const Model& model, UncertainPart part);

}  // namespace microtome::rs
