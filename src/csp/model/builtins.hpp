#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace microtome::csp {

enum class Builtin : std::uint8_t {
  Stop,
  Skip,
  Div,
  Events,
  Int,
  Bool,
  Union,
  Inter,
  Diff,
  UnionOfAll,
  InterOfAll,
  Member,
  Card,
  Empty,
  SetOf,
  Subsets,
  Sequences,
  SequenceOf,
  Length,
  Null,
  Head,
  Tail,
  Concat,
  Elem,
  Productions,
  Extensions,
  Error,
  Chaos,
  Run,
  Compression,
};

struct BuiltinName {
  std::string_view name;
  Builtin builtin;
  /// 0 for a constant.
  std::size_t arity;
};

inline constexpr auto builtin_names = std::to_array<BuiltinName>({
    {"STOP", Builtin::Stop, 0},
    {"SKIP", Builtin::Skip, 0},
    {"DIV", Builtin::Div, 0},
    {"div", Builtin::Div, 0},
    {"Events", Builtin::Events, 0},
    {"Int", Builtin::Int, 0},
    {"Bool", Builtin::Bool, 0},
    {"union", Builtin::Union, 2},
    {"inter", Builtin::Inter, 2},
    {"diff", Builtin::Diff, 2},
    {"Union", Builtin::UnionOfAll, 1},
    {"Inter", Builtin::InterOfAll, 1},
    {"member", Builtin::Member, 2},
    {"card", Builtin::Card, 1},
    {"empty", Builtin::Empty, 1},
    {"set", Builtin::SetOf, 1},
    {"Set", Builtin::Subsets, 1},
    {"Seq", Builtin::Sequences, 1},
    {"seq", Builtin::SequenceOf, 1},
    {"length", Builtin::Length, 1},
    {"null", Builtin::Null, 1},
    {"head", Builtin::Head, 1},
    {"tail", Builtin::Tail, 1},
    {"concat", Builtin::Concat, 1},
    {"elem", Builtin::Elem, 2},
    {"productions", Builtin::Productions, 1},
    {"extensions", Builtin::Extensions, 1},
    {"error", Builtin::Error, 1},
    {"CHAOS", Builtin::Chaos, 1},
    {"RUN", Builtin::Run, 1},
    {"normal", Builtin::Compression, 1},
    {"normalise", Builtin::Compression, 1},
    {"normalize", Builtin::Compression, 1},
    {"lazynorm", Builtin::Compression, 1},
    {"sbisim", Builtin::Compression, 1},
    {"wbisim", Builtin::Compression, 1},
    {"dbisim", Builtin::Compression, 1},
    {"diamond", Builtin::Compression, 1},
    {"explicate", Builtin::Compression, 1},
    {"lazyenumerate", Builtin::Compression, 1},
    {"tau_loop_factor", Builtin::Compression, 1},
    {"model_compress", Builtin::Compression, 1},
});

/// Names that FDR defines and Microtome does not.
inline constexpr auto unsupported_names = std::to_array<std::string_view>({"chase",
                                                                           "chase_nocache",
                                                                           "deter",
                                                                           "failure_watchdog",
                                                                           "trace_watchdog",
                                                                           "prioritise",
                                                                           "prioritisepo",
                                                                           "timed_priority",
                                                                           "prioritise_nocache",
                                                                           "mtransclose",
                                                                           "relational_image",
                                                                           "relational_inverse_image",
                                                                           "transpose",
                                                                           "show",
                                                                           "WAIT",
                                                                           "Proc",
                                                                           "Char",
                                                                           "Map",
                                                                           "emptyMap",
                                                                           "mapDelete",
                                                                           "mapFromList",
                                                                           "mapLookup",
                                                                           "mapMember",
                                                                           "mapToList",
                                                                           "mapUpdate",
                                                                           "mapUpdateMultiple",
                                                                           "BUFFER",
                                                                           "WEAK_BUFFER",
                                                                           "SIGNAL_BUFFER"});

}  // namespace microtome::csp
