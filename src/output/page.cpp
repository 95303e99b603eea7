#include "output/page.hpp"

#include <string_view>

namespace microtome {
namespace {

constexpr const char* page_lines[] = {
#include "page_text.inc"
};

}  // namespace

void write_page(std::ostream& out, const std::function<void()>& write_json) {
  for (const std::string_view line : page_lines) {
    if (line.find("<!-- result -->") == std::string_view::npos) {
      out << line;
      continue;
    }
    out << R"(<script id="result" type="application/json">)";
    write_json();
    out << "</script>\n";
  }
}

}  // namespace microtome
