# The page's core comes first, then each view, then the script that starts it.
file(GLOB page_core CONFIGURE_DEPENDS core/*.js)
file(GLOB page_views CONFIGURE_DEPENDS views/*.js)
file(GLOB page_styles CONFIGURE_DEPENDS core/*.css views/*.css)
set(page_scripts ${page_core} ${page_views} ${CMAKE_CURRENT_SOURCE_DIR}/start.js)
add_custom_command(
  OUTPUT page_text.inc
  COMMAND ${CMAKE_COMMAND} -DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page.html "-DSTYLES=${page_styles}"
          "-DSCRIPTS=${page_scripts}" -DOUTPUT=page_text.inc -P ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  DEPENDS page.html ${page_styles} ${page_scripts} ${PROJECT_SOURCE_DIR}/cmake/EmbedPage.cmake
  VERBATIM)
add_custom_target(page DEPENDS page_text.inc)
