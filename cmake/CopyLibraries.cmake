# Installs the shared libraries that `program` needs, so that a wheel runs on a machine that lacks them. Every Linux
# has the C and C++ runtimes.
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+)\\.so)")
set(folder ${CMAKE_INSTALL_PREFIX}/lib/microtome)
file(MAKE_DIRECTORY ${folder})
foreach(library IN LISTS libraries)
  # A wheel holds no links, so the file itself gets the name that the loader looks for.
  cmake_path(GET library FILENAME name)
  file(COPY_FILE ${library} ${folder}/${name})
endforeach()
