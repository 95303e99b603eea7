// The sentences that the text and the page of `check` share.
#pragma once

#include "rs/check/check.hpp"

namespace microtome::report {

/// The formula as it was understood.
std::string property_text(const rs::Model& model, const logic::Formula& formula);

/// How the verdict was reached, or what stood in the way.
std::vector<std::string> verdict_sentences(const rs::Model& model, const analysis::CheckResult& result);

/// What kind of run the witness is, and how it ends.
std::vector<std::string> witness_sentences(const rs::Model& model, const analysis::CheckResult& result);

/// The context process that gives exactly the witness's contexts.
std::string witness_process(const rs::Model& model, const analysis::Witness& witness);

/// "reaction 7 'bind', line 21" or "a at the start".
std::string part_text(const rs::Model& model, analysis::UncertainPart part);

}  // namespace microtome::report
