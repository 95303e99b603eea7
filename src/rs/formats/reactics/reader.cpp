#include "rs/formats/reactics/reader.hpp"

#include <fmt/core.h>

#include "rs/formats/reactics/formulas.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"

namespace microtome::rs {
namespace reactics {
namespace {

class FileReader {
 public:
  FileReader(const Source& source, Model& model, Warnings& warnings)
      : in_(source, syntax),
        model_(model),
        warnings_(warnings),
        formulas_(in_, model, network_.processes, network_.species, warnings) {}

  Network read() {
    while (!in_.at_end()) block();
    if (network_.locations.size() == 0) {
      in_.fail("the model has no context automaton",
               "add: context-automaton { states { s }; transitions { ... }; };");
    }
    return network_;
  }

 private:
  /// Reads "{ item separator item ... }". The last separator may be left out.
  template <class ReadItem>
  void braced(std::string_view separator, ReadItem read_item) {
    in_.expect("{");
    while (!in_.accept("}")) {
      read_item();
      if (!in_.accept(separator) && in_.peek() != '}') in_.fail_expected(fmt::format("'{}' or '}}'", separator));
    }
  }

  std::string_view keyword(const std::vector<std::string>& allowed) {
    const std::string_view word = in_.peek_word(name_joiners);
    if (word == "initial-contexts" || word == "context-entities") {
      in_.fail(fmt::format("'{}' belongs to an older language, which ReactICS no longer checks", word),
               "give the contexts as a context-automaton");
    }
    if (std::ranges::count(allowed, word) == 0) {
      std::string choices;
      for (const std::string& one : allowed) choices += (choices.empty() ? "'" : " or '") + one + "'";
      in_.fail_expected(choices, did_you_mean(word, allowed));
    }
    return in_.word(name_joiners);
  }

  std::string_view new_name(std::string_view what) {
    if (in_.peek_word().empty()) in_.fail_expected(what);
    return in_.word(name_joiners);
  }

  void block() {
    const std::string_view word = keyword({"options", "reactions", "context-automaton", "rsctlk-property"});
    if (word == "options") {
      braced(";", [&] { keyword({"use-context-automaton", "make-progressive", "use-concentrations"}); });
    } else if (word == "reactions") {
      braced(";", [&] { process(); });
      declare_processes(network_, model_);
    } else if (word == "context-automaton") {
      braced(";", [&] { automaton_part(); });
    } else {
      braced(";", [&] { property(); });
    }
    if (!in_.at_end()) in_.expect(";", "each block ends with '};'");
  }

  void process() {
    const ProcessNumber number = network_.processes.intern(new_name("the name of a process"));
    network_.reactions.resize(network_.processes.size());
    braced(";", [&] { network_.reactions[number].push_back(reaction()); });
  }

  Reaction reaction() {
    constexpr const char* form = "a reaction reads {{reactants}, {inhibitors} -> {products}}";
    const std::size_t start = in_.offset();
    in_.expect("{", form);
    Reaction read{.reactants = species_set(true)};
    in_.expect(",", form);
    read.inhibitors = species_set(true);
    in_.expect("->", form);
    read.products = species_set(true);
    in_.expect("}", form);
    read.place = in_.place_from(start);
    return read;
  }

  std::vector<Species> species_set(bool declares) {
    std::vector<Species> set;
    braced(",", [&] {
      set.push_back(declares ? network_.species.intern(new_name("an entity"))
                             : read_known(in_, network_.species, "entity"));
    });
    sort_unique(set);
    return set;
  }

  void automaton_part() {
    const std::string_view word = keyword({"states", "init-state", "transitions"});
    if (word == "states") {
      braced(",", [&] {
        const std::size_t start = in_.offset();
        if (network_.locations.intern(new_name("a location")) == network_.location_places.size()) {
          network_.location_places.push_back(in_.place_from(start));
        }
      });
    } else if (word == "init-state") {
      in_.expect("{");
      network_.first_location = read_known(in_, network_.locations, "location");
      in_.expect("}", "one location is the first");
    } else {
      braced(";", [&] { network_.transitions.push_back(transition()); });
    }
  }

  Transition transition() {
    constexpr const char* form = "a transition reads { p={a} q={} } : source -> target : guard";
    Transition read;
    in_.expect("{", form);
    while (!in_.accept("}")) {
      const std::size_t start = in_.offset();
      const ProcessNumber process = read_known(in_, network_.processes, "process");
      if (read.contexts.contains(process)) {
        warnings_.push_back(
            in_.place_from(start).diagnose("this process is listed twice, and its later context counts"));
      }
      in_.expect("=", form);
      read.contexts[process] = species_set(false);
    }
    in_.expect(":", form);
    read.source = read_known(in_, network_.locations, "location");
    in_.expect("->", form);
    read.target = read_known(in_, network_.locations, "location");
    if (in_.accept(":")) read.guard = formulas_.guard();
    return read;
  }

  void property() {
    const std::size_t start = in_.offset();
    Property read{std::string(new_name("the name of a property"))};
    read.place = in_.place_from(start);
    in_.expect(":", "a property reads rsctlk-property { name : formula };");
    read.formula = formulas_.property();
    if (std::ranges::count(model_.properties, read.name, &Property::name) == 0) {
      model_.properties.push_back(std::move(read));
    } else {
      warnings_.push_back(
          read.place.diagnose(fmt::format("'{}' is already defined, and its first definition counts", read.name)));
    }
  }

  Scanner in_;
  Model& model_;
  Warnings& warnings_;
  Network network_;
  FormulaReader formulas_;
};

}  // namespace
}  // namespace reactics

Model read_reactics(const Source& source, Warnings& warnings, const Budget& budget) {
  Model model{.source = source};
  reactics::lower(reactics::FileReader(source, model, warnings).read(), model, budget);
  return model;
}

logic::Formula read_reactics_property(Model& model, const Source& text, Warnings& warnings) {
  NameTable processes;
  NameTable species;
  for (const Agent& agent : model.agents) processes.intern(agent.name);
  for (const std::string& name : model.entities.names()) {
    if (const std::size_t dot = name.find('.'); dot != std::string::npos) species.intern(name.substr(dot + 1));
  }
  Scanner in(text, reactics::syntax);
  logic::Formula formula = reactics::FormulaReader(in, model, processes, species, warnings).property();
  in.expect_end("join formulas with AND, OR, XOR or IMPLIES");
  return formula;
}

}  // namespace microtome::rs
