// Binds each name of a script to a variable, a definition, a symbol or a built-in function.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "csp/model/builtins.hpp"
#include "csp/model/syntax.hpp"
#include "support/deep_stack.hpp"
#include "support/sorted.hpp"
#include "support/suggest.hpp"

namespace microtome::csp {
namespace {

void refuse_deep_nesting(const Expr& expr) {
  if (stack_is_low()) expr.place.fail("this expression is nested too deeply");
}

class Resolver {
 public:
  explicit Resolver(Script& script) : script_(script) {}

  void resolve_script(Warnings& warnings) {
    for (std::uint32_t i = 0; i < script_.symbols.size(); ++i) {
      declare_global(script_.symbols[i].name, {Form::Symbol, i}, script_.symbols[i].place);
    }
    const std::vector<std::uint32_t> definitions = define(script_.clauses, false);
    for (const std::uint32_t index : definitions) {
      declare_global(script_.definitions[index].name, {Form::Defined, index}, script_.definitions[index].place);
    }
    for (const std::uint32_t index : definitions) {
      resolve_definition(script_.definitions[index]);
      settle([&] { find_free(script_.definitions[index]); });
    }
    for (const Symbol& symbol : script_.symbols) {
      // The channels of one declaration share their type.
      if (symbol.type == nullptr || (&symbol != script_.symbols.data() && (&symbol - 1)->type == symbol.type))
        continue;
      forgiven_ = symbol.is_channel ? &warnings : nullptr;
      resolve_whole(*symbol.type);
    }
    forgiven_ = nullptr;
    for (const Assertion& assertion : script_.assertions) {
      resolve_whole(*assertion.subject);
      if (assertion.claim != nullptr) resolve_whole(*assertion.claim);
    }
  }

  void resolve_whole(Expr& expr) {
    resolve(expr);
    settle([&] { find_free(expr); });
  }

 private:
  using Meaning = Script::Meaning;

  const Place& place_of(Meaning meaning) const {
    return meaning.form == Form::Symbol ? script_.symbols[meaning.index].place
                                        : script_.definitions[meaning.index].place;
  }

  [[noreturn]] static void refuse_second(const std::string& name, const Place& first, const Place& second) {
    second.fail(fmt::format("'{}' is defined twice", name),
                fmt::format("the other definition is on line {} of {}", first.line(),
                            first.source ? first.source->name() : "the script"));
  }

  void declare_global(const std::string& name, Meaning meaning, const Place& place) {
    const auto [entry, is_new] = script_.globals.emplace(name, meaning);
    if (!is_new) refuse_second(name, place_of(entry->second), place);
  }

  bool is_symbol(const std::string& name) const {
    const auto entry = script_.globals.find(name);
    return entry != script_.globals.end() && entry->second.form == Form::Symbol;
  }

  Expr* name_at(const std::string& name, const Place& place) {
    Expr* expr = script_.add(Form::Name, place);
    expr->name = name;
    return expr;
  }

  void collect_variables(const Expr& pattern, std::vector<Expr*>& names) {
    refuse_deep_nesting(pattern);
    if (pattern.form == Form::Name && !is_symbol(pattern.name))
      names.push_back(name_at(pattern.name, pattern.place));
    for (const Expr* part : pattern.operands) collect_variables(*part, names);
  }

  /// Turns "(x, y) = e" into "t = (\ (x, y) @ (x, y))(e)" and a definition of each of x and y as a part of t.
  std::vector<Clause> without_patterns(const std::vector<Clause>& clauses) {
    std::vector<Clause> plain;
    for (const auto& [left, body] : clauses) {
      if (left->form == Form::Name || left->form == Form::Apply) {
        plain.push_back({left, body});
        continue;
      }
      std::vector<Expr*> names;
      collect_variables(*left, names);
      const std::string whole = fmt::format("(pattern {})", left->id);
      Expr* pick = script_.add(Form::Lambda, left->place, {left, script_.add(Form::Tuple, left->place, names)});
      plain.push_back({name_at(whole, left->place), script_.add(Form::Apply, left->place, {pick, body})});
      for (std::size_t i = 0; i < names.size(); ++i) {
        Expr* element = script_.add(Form::Element, names[i]->place, {name_at(whole, left->place)});
        element->number = static_cast<std::int32_t>(i);
        plain.push_back({name_at(names[i]->name, names[i]->place), element});
      }
    }
    return plain;
  }

  std::vector<std::uint32_t> define(const std::vector<Clause>& clauses, bool is_local) {
    std::vector<std::uint32_t> indices;
    std::unordered_map<std::string, std::uint32_t> known;
    for (const auto& [left, body] : without_patterns(clauses)) {
      std::vector<std::size_t> arities;
      std::vector<Expr*> patterns;
      const Expr* head = left;
      for (; head->form == Form::Apply; head = head->operands[0]) {
        arities.insert(arities.begin(), head->operands.size() - 1);
        patterns.insert(patterns.begin(), head->operands.begin() + 1, head->operands.end());
      }
      if (head->form != Form::Name) head->place.fail("expected the name of a function");
      const auto [entry, is_new] = known.emplace(head->name, script_.definitions.size());
      if (is_new) {
        indices.push_back(entry->second);
        script_.definitions.push_back({head->name, head->place, is_local, arities});
      }
      Definition& definition = script_.definitions[entry->second];
      if (!is_new && (arities.empty() || arities != definition.arities)) {
        refuse_second(head->name, definition.place, head->place);
      }
      definition.cases.push_back({patterns, body});
    }
    return indices;
  }

  void resolve_definition(Definition& definition) {
    definition.first_own_variable = script_.variables;
    for (const Definition::Case& one : definition.cases) {
      const std::size_t outer = scope_.size();
      for (Expr* pattern : one.patterns) bind(*pattern, outer);
      resolve(*one.body);
      scope_.resize(outer);
    }
  }

  /// Brings a pattern's variables into scope. None may repeat a name from `siblings` on.
  void bind(Expr& pattern, std::size_t siblings) {
    refuse_deep_nesting(pattern);
    switch (pattern.form) {
      case Form::Name:
        if (is_symbol(pattern.name)) return give(pattern, script_.globals.at(pattern.name));
        if (std::any_of(scope_.begin() + siblings, scope_.end(),
                        [&](const auto& entry) { return entry.first == pattern.name; })) {
          pattern.place.fail(fmt::format("'{}' is bound twice in one pattern", pattern.name));
        }
        scope_.emplace_back(pattern.name, Meaning{Form::Variable, script_.variables++});
        return give(pattern, scope_.back().second);
      case Form::Set:
        if (pattern.operands.size() > 1) pattern.place.fail("a set pattern has at most one element");
        [[fallthrough]];
      case Form::Number:
      case Form::Boolean:
      case Form::Text:
      case Form::Wildcard:
      case Form::Both:
      case Form::Dot:
      case Form::Tuple:
      case Form::Sequence:
      case Form::Concatenate:
        for (Expr* part : pattern.operands) bind(*part, siblings);
        return;
      default: pattern.place.fail("this is not a pattern");
    }
  }

  static void give(Expr& name, Meaning meaning) {
    name.form = meaning.form;
    name.number = static_cast<std::int32_t>(meaning.index);
  }

  void look_up(Expr& name) {
    for (std::size_t i = scope_.size(); i-- > 0;) {
      if (scope_[i].first == name.name) return give(name, scope_[i].second);
    }
    if (const auto global = script_.globals.find(name.name); global != script_.globals.end()) {
      return give(name, global->second);
    }
    std::vector<std::string> known;
    for (std::uint32_t i = 0; i < builtin_names.size(); ++i) {
      if (builtin_names[i].name == name.name) return give(name, {Form::Builtin, i});
      known.emplace_back(builtin_names[i].name);
    }
    if (std::ranges::count(unsupported_names, name.name) > 0) {
      name.place.fail(fmt::format("'{}' is not supported", name.name),
                      "docs/reference/cspm.md lists the built-in functions");
    }
    for (const auto& entry : scope_) known.push_back(entry.first);
    for (const auto& entry : script_.globals) known.push_back(entry.first);
    sort_unique(known);
    const std::string message = fmt::format("'{}' is not defined", name.name);
    if (forgiven_ == nullptr) name.place.fail(message, did_you_mean(name.name, known));
    forgiven_->push_back(name.place.diagnose(message, "the channels of this type cannot be used"));
    name.form = Form::Unknown;
  }

  /// Generators and inputs leave their variables in scope, for the Each or Prefix that holds them to drop.
  void resolve(Expr& expr) {
    refuse_deep_nesting(expr);
    expr.first_own_variable = script_.variables;
    const std::size_t outer = scope_.size();
    switch (expr.form) {
      case Form::Name: return look_up(expr);
      case Form::Wildcard:
      case Form::Both: expr.place.fail("this can stand only in a pattern");
      case Form::Generator:
      case Form::Input:
      case Form::Selection:
        if (expr.operands.size() > 1) resolve(*expr.operands[1]);
        return bind(*expr.operands[0], outer);
      case Form::Lambda:
        for (std::size_t i = 0; i + 1 < expr.operands.size(); ++i) bind(*expr.operands[i], outer);
        resolve(*expr.operands.back());
        break;
      case Form::Let: {
        const std::vector<std::uint32_t> locals = define(expr.clauses, true);
        for (const std::uint32_t index : locals) {
          scope_.emplace_back(script_.definitions[index].name, Meaning{Form::Defined, index});
        }
        for (const std::uint32_t index : locals) resolve_definition(script_.definitions[index]);
        locals_[&expr] = locals;
        resolve(*expr.operands[0]);
        break;
      }
      default:
        for (Expr* qualifier : expr.qualifiers) resolve(*qualifier);
        for (Expr* operand : expr.operands) resolve(*operand);
    }
    scope_.resize(outer);
  }

  /// Local definitions that call each other need each other's variables, so their sets grow to a fixed point.
  template <class Pass>
  void settle(Pass&& pass) {
    do {
      grew_ = false;
      pass();
    } while (grew_);
  }

  static void keep_outer(std::vector<VariableId>& variables, VariableId first_own) {
    std::erase_if(variables, [&](VariableId variable) { return variable >= first_own; });
    sort_unique(variables);
  }

  void find_free(Definition& definition) {
    std::vector<VariableId> free;
    for (const Definition::Case& one : definition.cases) {
      find_free(*one.body);
      free.insert(free.end(), one.body->free.begin(), one.body->free.end());
    }
    keep_outer(free, definition.first_own_variable);
    grew_ = grew_ || free != definition.free;
    definition.free = std::move(free);
  }

  void find_free(Expr& expr) {
    refuse_deep_nesting(expr);
    if (expr.form == Form::Variable) expr.free.assign(1, expr.number);
    if (expr.form == Form::Defined) expr.free = script_.definitions[expr.number].free;
    if (expr.form == Form::Let) {
      for (const std::uint32_t index : locals_.at(&expr)) find_free(script_.definitions[index]);
    }
    for (const auto* parts : {&expr.qualifiers, &expr.operands}) {
      for (Expr* part : *parts) {
        find_free(*part);
        expr.free.insert(expr.free.end(), part->free.begin(), part->free.end());
      }
    }
    keep_outer(expr.free, expr.first_own_variable);
  }

  Script& script_;
  std::vector<std::pair<std::string, Meaning>> scope_;
  std::unordered_map<const Expr*, std::vector<std::uint32_t>> locals_;
  Warnings* forgiven_ = nullptr;
  bool grew_ = false;
};

}  // namespace

void resolve_names(Script& script, Warnings& warnings) {
  Resolver(script).resolve_script(warnings);
}

void resolve_names(Script& script, Expr& expression) {
  Resolver(script).resolve_whole(expression);
}

}  // namespace microtome::csp
