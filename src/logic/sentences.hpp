// Properties in controlled English, after Barza, Carvalho, Iyoda, Sampaio, Mota and Barros (2016).
#pragma once

#include "logic/formula.hpp"
#include "support/scanner.hpp"

namespace microtome::logic {

/// What a kind of model adds to the sentences.
struct SentenceVocabulary {
  /// Reads a statement about the model, such as "a is present".
  std::function<Formula(Scanner&)> read_statement;
  /// Characters that may join the parts of a word.
  std::string_view joiners;
};

/// Takes these lower-case words in any case, or nothing. A comma may come before each.
bool accept_words(Scanner& in, std::string_view words, std::string_view joiners);

/// Reads one sentence as CTL.
Formula parse_sentence(Scanner& in, const SentenceVocabulary& vocabulary);

/// AG, EF and their like.
Formula on_paths(Op quantifier, Op temporal, Formula operand);

}  // namespace microtome::logic
