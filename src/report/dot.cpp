#include "report/dot.hpp"

#include <ostream>

namespace microtome::report {

std::string dot_text(std::string_view text) {
  std::string label = "\"";
  for (const char c : text) {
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

void begin_digraph(std::ostream& out, std::string_view attributes) {
  out << "digraph microtome {\n"
      << "  graph [fontname=Helvetica, fontsize=11" << (attributes.empty() ? "" : ", ") << attributes << "];\n"
      << "  node [fontname=Helvetica, fontsize=11];\n"
      << "  edge [fontname=Helvetica, fontsize=9];\n";
}

}  // namespace microtome::report
