// The writers of reaction systems.
#pragma once

#include <string>
#include <vector>

#include "rs/model/model.hpp"
#include "support/budget.hpp"

namespace microtome::rs {

struct Conversion {
  std::string text;
  /// What the text does not keep of the model's behaviour, names and properties.
  std::vector<std::string> losses;
  /// Labels that it does not keep, which change no answer.
  std::vector<std::string> remarks;
};

enum class Inhibitors : std::uint8_t { Keep, Replace };

/// Whether `convert` can write the format of this name.
bool is_writable(std::string_view format);

/// Knock-outs and forced entities become part of the reactions. `format` is the name of one. Throws InputError if
/// it cannot be written.
Conversion convert(Model model, std::string_view format, const Budget& budget,
                   Inhibitors inhibitors = Inhibitors::Keep);

// Each of these takes a model without knock-outs or forced entities, and all but the first a plain one.
// They add to the conversion.

void write_rxs(const Model& model, Conversion& conversion);
void write_brsim(const Model& model, Conversion& conversion);
void write_bnet(const Model& model, Conversion& conversion);
void write_sbml_qual(const Model& model, Conversion& conversion);
void write_bioresolve(const Model& model, Conversion& conversion, const Budget& budget);

/// The entities' names, with each that `is_allowed` refuses made of letters, digits and underscores, and unique.
/// `losses` learns of the changes.
std::vector<std::string> allowed_names(const Model& model,
                                       const std::function<bool(EntityId, std::string_view)>& is_allowed,
                                       std::vector<std::string>& losses);
/// Whether a name is a letter or underscore, then letters, digits and underscores, all ASCII.
bool is_identifier(std::string_view name);

}  // namespace microtome::rs
