#include "crn/formats/crn_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/name_table.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace microtome::crn {
namespace {

constexpr const char* reaction_hint = "a reaction reads: 2 A + B -> C @ 0.5, with 0 for no molecules";

class CrnReader {
 public:
  explicit CrnReader(const Source& source) : in_(source) { network_.file = source.name(); }

  Network read(Warnings& warnings) {
    while (in_.next_statement()) {
      if (accept_keyword("init")) {
        do read_initial();
        while (in_.accept(","));
      } else if (accept_keyword("const")) {
        do read_constant();
        while (in_.accept(","));
      } else {
        read_reaction();
      }
      if (!in_.accept(";")) in_.expect_line_end(in_.peek() == '|' ? "a stochastic network has no inhibitors" : "");
    }
    if (network_.reactions.empty()) in_.fail("this network has no reactions", reaction_hint);
    warn_of_idle_species(warnings);
    return std::move(network_);
  }

 private:
  /// A keyword is followed by a name, so a species may still be called "init".
  bool accept_keyword(std::string_view keyword) {
    const std::size_t start = in_.offset();
    if (in_.accept_word(keyword) && (is_word_character(in_.peek()) || in_.peek() == '"')) return true;
    in_.rewind(start);
    return false;
  }

  SpeciesId read_species() {
    const std::string name = in_.name("a species");
    const SpeciesId id = names_.intern(name);
    if (id == network_.species.size()) network_.species.push_back({name});
    return id;
  }

  void read_initial() {
    const std::size_t start = in_.offset();
    const SpeciesId id = read_species();
    if (!initialised_.emplace(id, in_.span_from(start)).second) {
      in_.source().fail(in_.span_from(start), fmt::format("'{}' already has an initial count", names_[id]));
    }
    in_.expect("=", "initial counts read: init A = 10, B = 5");
    network_.species[id].initial = read_count(in_);
  }

  void read_constant() {
    const std::size_t start = in_.offset();
    const std::string name = in_.name("the name of a constant");
    if (constants_.find(name))
      in_.source().fail(in_.span_from(start), fmt::format("'{}' is already defined", name));
    in_.expect("=");
    values_.push_back(read_rate());
    constants_.intern(name);
  }

  double read_rate() {
    if (in_.at_digit() || in_.peek_word().empty()) return in_.real("a rate constant from 0 up");
    const auto known = constants_.find(in_.peek_word());
    if (!known) {
      const std::string near = did_you_mean(in_.peek_word(), constants_.names());
      in_.fail(fmt::format("unknown constant '{}'", in_.peek_word()),
               near.empty() ? fmt::format("define it first: const {} = 0.5", in_.peek_word()) : near);
    }
    in_.word();
    return values_[*known];
  }

  std::string read_label() {
    const std::size_t start = in_.offset();
    if (is_word_character(in_.peek()) || in_.peek() == '"') {
      std::string label = in_.name("a name");
      if (in_.accept(":")) return label;
    }
    in_.rewind(start);
    return {};
  }

  bool at_arrow() { return in_.looking_at("->") || in_.looking_at("<->") || in_.looking_at("<=>"); }

  /// "kf = 0.5", as nuskell writes a constant.
  double read_named_rate(std::string_view name) {
    in_.expect_word(name, "constants in brackets read [k = 2], or [kf = 2, kr = 0.5]");
    in_.expect("=");
    return read_rate();
  }

  void read_reaction() {
    const auto species = [&](Scanner&) { return read_species(); };
    Reaction forward{.line = in_.line()};
    forward.name = read_label();
    // nuskell leaves a side empty where there are no molecules.
    if (!at_arrow()) forward.reactants = read_complex(in_, most_reactant_copies, species);
    const bool reversible = in_.accept("<->") || in_.accept("<=>");
    if (!reversible) in_.expect("->", reaction_hint);
    const bool has_products = !in_.at_line_end() && in_.peek() != '@' && in_.peek() != '[' && in_.peek() != ';';
    if (has_products || forward.reactants.empty()) {
      forward.products = read_complex(in_, reversible ? most_reactant_copies : most_product_copies, species);
    }
    Reaction backward{.name = forward.name.empty() ? "" : forward.name + "_reverse",
                      .reactants = forward.products,
                      .products = forward.reactants,
                      .line = forward.line};
    if (in_.accept("@")) {
      forward.rate = read_rate();
      if (reversible) {
        in_.expect(",", "'<->' takes two constants: A <-> B @ 2, 0.5");
        backward.rate = read_rate();
      }
    } else if (in_.accept("[")) {
      forward.rate = read_named_rate(reversible ? "kf" : "k");
      if (reversible) {
        in_.expect(",", "'<=>' takes two constants: A <=> B [kf = 2, kr = 0.5]");
        backward.rate = read_named_rate("kr");
      }
      in_.expect("]");
    }
    network_.reactions.push_back(std::move(forward));
    if (reversible) network_.reactions.push_back(std::move(backward));
  }

  void warn_of_idle_species(Warnings& warnings) const {
    std::set<SpeciesId> reacting;
    for (const Reaction& reaction : network_.reactions) {
      for (const Term& term : reaction.reactants) reacting.insert(term.species);
      for (const Term& term : reaction.products) reacting.insert(term.species);
    }
    const auto candidates = texts_of(reacting, [&](SpeciesId id) { return names_[id]; });
    for (const auto& [id, span] : initialised_) {
      if (reacting.contains(id)) continue;
      warnings.push_back(in_.source().diagnose(span, fmt::format("'{}' is in no reaction", names_[id]),
                                               did_you_mean(names_[id], candidates)));
    }
  }

  Scanner in_;
  Network network_;
  NameTable names_;
  NameTable constants_;
  std::vector<double> values_;
  std::map<SpeciesId, Span> initialised_;
};

}  // namespace

Network read_crn(const Source& source, Warnings& warnings) {
  return CrnReader(source).read(warnings);
}

Complex read_complex(Scanner& in, std::uint32_t most_copies,
                     const std::function<SpeciesId(Scanner&)>& read_species) {
  Complex complex;
  const bool fraction = in.looking_at("0.");
  if ((!fraction && in.accept_word("0")) || in.accept_word("∅") || in.accept_word("null")) return complex;
  do {
    const std::size_t start = in.offset();
    const auto count = static_cast<std::uint32_t>(in.at_digit() ? in.integer("a coefficient", most_copies) : 1);
    if (count == 0 || in.peek() == '.') {
      in.source().fail(in.span_from(start), "a coefficient must be a whole number from 1 up", reaction_hint);
    }
    in.accept("*");
    if (!is_word_character(in.peek()) && in.peek() != '"') in.fail_expected("a species", reaction_hint);
    const SpeciesId species = read_species(in);
    add_term(complex, {species, count});
    if (std::ranges::find(complex, species, &Term::species)->count > most_copies) {
      in.source().fail(in.span_from(start),
                       fmt::format("the limit is {} copies of a species", grouped(most_copies)));
    }
  } while (in.accept("+"));
  return complex;
}

SpeciesId read_known_species(Scanner& in, const Network& network) {
  const std::size_t start = in.offset();
  const std::string name = in.name("a species");
  if (const auto id = network.find(name)) return *id;
  const std::vector<std::string> names = network.species_names();
  if (std::ranges::count(network.rules, name, &Rule::name) > 0) {
    in.source().fail(in.span_from(start), fmt::format("'{}' is set by a rule, and has no count of its own", name));
  }
  const std::string near = did_you_mean(name, names);
  in.source().fail(in.span_from(start), fmt::format("unknown species '{}'", name),
                   near.empty() ? "the species are " + prose_list(names, "and", 12) : near);
}

double read_count(Scanner& in) {
  const std::size_t start = in.offset();
  const double count = in.real("a number of molecules");
  if (count != std::floor(count)) in.source().fail(in.span_from(start), "a number of molecules must be whole");
  if (count > largest_count) {
    in.source().fail(in.span_from(start), "too many molecules: the limit for one species is 1e15");
  }
  return count;
}

}  // namespace microtome::crn
