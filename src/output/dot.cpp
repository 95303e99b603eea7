#include "output/dot.hpp"

#include <ostream>

#include "support/text.hpp"

namespace microtome {

std::string dot_text(std::string_view text) {
  // Graphviz refuses a string of 16,384 bytes, and escaping can make a text five times as long.
  constexpr std::size_t longest_label = 2000;
  constexpr std::size_t longest_line = 200;
  std::string shown;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    shown += (start > 0 ? "\n" : "") + abbreviate(text.substr(start, end - start), longest_line);
  }
  std::string label = "\"";
  for (const char c : with_only_xml_characters(abbreviate(shown, longest_label))) {
    switch (c) {
      case '"': label += "\\\""; break;
      case '\\': label += "\\\\"; break;
      case '\n': label += "\\n"; break;
      // Graphviz reads HTML entities even in plain labels.
      case '&': label += "&amp;"; break;
      default: label += c;
    }
  }
  return label + '"';
}

void begin_digraph(const Destination& to, std::string_view attributes, std::string_view caption) {
  std::vector<std::string> lines = to.notes;
  if (!caption.empty()) lines.emplace(lines.begin(), caption);
  const std::string label = lines.empty() ? "" : ", label=" + dot_text(spelled(join(lines, "\n"), to.spelling));
  to.stream << "digraph microtome {\n"
            << "  graph [fontname=Helvetica, fontsize=11" << (attributes.empty() ? "" : ", ") << attributes
            << label << "];\n"
            << "  node [fontname=Helvetica, fontsize=11];\n"
            << "  edge [fontname=Helvetica, fontsize=9];\n";
}

}  // namespace microtome
