#pragma once

#include <functional>
#include <string_view>

namespace microtome {

struct XmlTag {
  enum class Kind { Start, End, Empty, Declaration };
  Kind kind = Kind::Start;
  /// Without its prefix. For a declaration, such a word as ENTITY.
  std::string_view name;
  /// From "<" to ">".
  std::string_view text;
};

/// Visits the tags outside comments and CDATA until `visit` returns false. It builds no tree and checks nothing,
/// so it can look at a file that is too large or too deep to be handed to a parser.
void for_each_xml_tag(std::string_view text, const std::function<bool(const XmlTag&)>& visit);

}  // namespace microtome
