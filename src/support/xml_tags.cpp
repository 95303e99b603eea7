#include "support/xml_tags.hpp"

namespace microtome {

void for_each_xml_tag(std::string_view text, const std::function<bool(const XmlTag&)>& visit) {
  for (std::size_t at = text.find('<'); at != std::string_view::npos; at = text.find('<', at + 1)) {
    const std::string_view rest = text.substr(at);
    const bool is_comment = rest.starts_with("<!--");
    const bool is_skipped = is_comment || rest.starts_with("<![CDATA[");
    // A document type holds further declarations, so a "<" ends a tag too.
    const std::size_t end = is_skipped ? rest.find(is_comment ? "-->" : "]]>") : rest.find_first_of("<>", 1);
    if (end == std::string_view::npos) return;
    at += end - 1;
    if (is_skipped) continue;

    XmlTag tag{.text = rest.substr(0, end + 1)};
    if (tag.text.ends_with("/>")) tag.kind = XmlTag::Kind::Empty;
    if (rest[1] == '/') tag.kind = XmlTag::Kind::End;
    if (rest[1] == '!' || rest[1] == '?') tag.kind = XmlTag::Kind::Declaration;
    tag.name = tag.text.substr(tag.kind == XmlTag::Kind::End || tag.kind == XmlTag::Kind::Declaration ? 2 : 1);
    tag.name = tag.name.substr(0, tag.name.find_first_of(" \t\r\n/<>"));
    tag.name.remove_prefix(tag.name.rfind(':') + 1);
    if (!visit(tag)) return;
  }
}

}  // namespace microtome
