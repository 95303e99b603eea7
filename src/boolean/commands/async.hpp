// The commands of a Boolean network under --async.
#pragma once

#include "command/async.hpp"
#include "rs/model/model.hpp"

namespace microtome::boolean {

namespace rs_option {
inline constexpr command::Option async{"--async", "",
                                       "Update one node of a Boolean network at a time, and saturate"};
inline constexpr command::Option most_attractors{"--max", "N",
                                                 "List at most N fixed points and N others (default 1000)"};
}  // namespace rs_option

command::Exit count_asynchronously(command::Invocation& call, const rs::Model& model);
command::Exit check_asynchronously(command::Invocation& call, const rs::Model& model,
                                   std::span<const rs::Property> properties);
command::Exit list_asynchronous_attractors(command::Invocation& call, const rs::Model& model);

}  // namespace microtome::boolean
