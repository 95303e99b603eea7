#include "requirements/check/circuit.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace microtome::requirements {

using engine::Signal;

ModelCircuit::ModelCircuit(const Model& model) : model_(model), comparisons_(model.comparisons.size()) {
  const Signal has_started = circuit.latch();
  circuit.set_next(has_started, engine::high);
  for (VariableId id = 0; id < model.variables.size(); ++id) {
    const std::size_t values = model.variables[id].domain.size();
    const auto new_register = [&] {
      std::vector<Signal> bits(std::bit_width(values - 1));
      std::ranges::generate(bits, [&] { return circuit.latch(); });
      return decoded(std::move(bits), values);
    };
    now_.push_back(new_register());
    past_.push_back(model.has_past(id) ? new_register() : now_.back());
  }
  for (VariableId id = 0; id < model.variables.size(); ++id) wire(id, has_started);
}

ModelCircuit::Register ModelCircuit::decoded(std::vector<Signal> bits, std::size_t values) {
  std::vector<Signal> is;
  for (std::size_t value = 0; value + 1 < values; ++value) {
    Signal all = engine::high;
    for (std::size_t bit = bits.size(); bit-- > 0;)
      all = circuit.both(all, bits[bit].negated_if((value >> bit & 1) == 0));
    is.push_back(all);
  }
  is.push_back(!circuit.any(is));
  return {std::move(bits), std::move(is)};
}

std::vector<Signal> ModelCircuit::encoded(const std::vector<Signal>& is, std::size_t width) {
  std::vector<Signal> bits;
  for (std::size_t bit = 0; bit < width; ++bit) {
    std::vector<Signal> with_bit;
    for (std::size_t value = 0; value < is.size(); ++value) {
      if ((value >> bit & 1) != 0) with_bit.push_back(is[value]);
    }
    bits.push_back(circuit.any(std::move(with_bit)));
  }
  return bits;
}

std::vector<Signal> ModelCircuit::chosen(Signal condition, std::vector<Signal> then,
                                         const std::vector<Signal>& otherwise) {
  for (std::size_t bit = 0; bit < then.size(); ++bit)
    then[bit] = circuit.choose(condition, then[bit], otherwise[bit]);
  return then;
}

void ModelCircuit::wire(VariableId id, Signal has_started) {
  const Variable& variable = model_.variables[id];
  const Register& now = now_[id];
  const std::size_t width = now.bits.size();
  const auto constant = [&](Value value) {
    std::vector<Signal> bits;
    for (std::size_t bit = 0; bit < width; ++bit) bits.push_back(Signal::constant((value >> bit & 1) != 0));
    return bits;
  };
  std::vector<Signal> inputs(width);
  std::ranges::generate(inputs, [&] { return circuit.input(); });
  const std::vector<Signal> any = encoded(decoded(inputs, variable.domain.size()).is, width);

  std::vector<Signal> next = variable.keeps_its_value == true ? now.bits : any;
  for (const Requirement& requirement : model_.requirements | std::views::reverse) {
    const Action* const action = requirement.action_on(id);
    if (action == nullptr) continue;
    std::vector<Signal> sum(now.is.size(), engine::low);
    for (Value value = 0; action->adds && value < sum.size(); ++value) {
      Signal& result = sum[result_of(model_, *action, value).value_or(value)];
      result = circuit.either(result, now.is[value]);
    }
    next = chosen(signal_of(requirement.condition),
                  action->adds ? encoded(sum, width) : constant(*result_of(model_, *action, 0)), next);
  }
  const std::vector<Signal> first = variable.initial ? constant(*variable.initial) : any;
  for (std::size_t bit = 0; bit < width; ++bit) {
    circuit.set_next(past_[id].bits[bit], circuit.choose(has_started, now.bits[bit], first[bit]));
    circuit.set_next(now.bits[bit], circuit.choose(has_started, next[bit], first[bit]));
  }
}

Signal ModelCircuit::signal_of(const logic::Formula& assertion) {
  return engine::signal_of(circuit, assertion, [&](logic::AtomId id) {
    if (comparisons_[id]) return *comparisons_[id];
    const Comparison& comparison = model_.comparisons[id];
    const std::vector<Constant>& domain = model_.variables[comparison.variable].domain;
    std::vector<Signal> values;
    for (Value value = 0; value < domain.size(); ++value) {
      if (comparison.holds_of(domain[value]))
        values.push_back((comparison.of_past ? past_ : now_)[comparison.variable].is[value]);
    }
    return *(comparisons_[id] = circuit.any(std::move(values)));
  });
}

std::vector<Signal> ModelCircuit::latches() const {
  std::vector<Signal> all;
  for (const engine::Circuit::Latch& latch : circuit.latches()) all.push_back(latch.value);
  return all;
}

State ModelCircuit::state_in(const engine::Bits& latches) const {
  const auto value_in = [&](const Register& one) {
    std::size_t value = 0;
    for (std::size_t bit = 0; bit < one.bits.size(); ++bit)
      value |= std::size_t{latches[circuit[one.bits[bit].node()].index]} << bit;
    return static_cast<Value>(std::min(value, one.is.size() - 1));
  };
  State state;
  std::ranges::transform(now_, std::back_inserter(state.now), value_in);
  std::ranges::transform(past_, std::back_inserter(state.past), value_in);
  return state;
}

}  // namespace microtome::requirements
