#pragma once

#include "engine/rules/functions.hpp"

namespace microtome::engine {

/// Visits the terms of a sum of products that equals `function`, and from which no term or literal can be dropped.
/// The function must test its variables in rising order.
void for_each_prime_term(Functions& functions, Function function, const Budget& budget,
                         const std::function<void(std::span<const Assignment>)>& visit);

}  // namespace microtome::engine
