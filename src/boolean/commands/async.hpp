// The commands of a Boolean network under --async.
#pragma once

#include "command/async.hpp"
#include "rs/model/model.hpp"

namespace microtome::cli {

namespace rs_option {
inline constexpr Option async{"--async", "", "Update one node of a Boolean network at a time, and saturate"};
inline constexpr Option most_attractors{"--max", "N", "List at most N fixed points and N others (default 1000)"};
}  // namespace rs_option

Exit count_asynchronously(Invocation& call, const rs::Model& model);
Exit check_asynchronously(Invocation& call, const rs::Model& model, std::span<const rs::Property> properties);
Exit list_asynchronous_attractors(Invocation& call, const rs::Model& model);

}  // namespace microtome::cli
