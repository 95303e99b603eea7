#pragma once

#include "rs/formats/reactics/network.hpp"
#include "support/scanner.hpp"

namespace microtome::rs::reactics {

inline constexpr Syntax syntax{.skips_newlines = true};
inline constexpr std::string_view name_joiners = ":-";

/// Reads a name that `names` has. `what` is "process" or the like.
std::uint32_t read_known(Scanner& in, const NameTable& names, std::string_view what);

/// Reads guards and formulas of rsCTLK, in which all binary operators share one level and group to the left.
class FormulaReader {
 public:
  FormulaReader(Scanner& in, Model& model, const NameTable& processes, const NameTable& species,
                Warnings& warnings)
      : in_(in), model_(model), processes_(processes), species_(species), warnings_(warnings) {}

  logic::Formula guard() { return chain(Mode::Guard); }
  logic::Formula property();

 private:
  enum class Mode : std::uint8_t { Guard, Restriction, Property };

  logic::Formula chain(Mode mode);
  logic::Formula operand(Mode mode);
  logic::Formula atom(Mode mode);
  logic::Formula quantified();
  logic::Formula knowledge();

  Scanner& in_;
  Model& model_;
  const NameTable& processes_;
  const NameTable& species_;
  Warnings& warnings_;
  std::map<EntityId, logic::Formula> atoms_;
};

}  // namespace microtome::rs::reactics
