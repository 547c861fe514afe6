# Gives the targets siltwater::siltwater, which is static, and siltwater::shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
get_filename_component(_siltwater "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET siltwater::siltwater)
  add_library(siltwater::siltwater STATIC IMPORTED)
  set_target_properties(siltwater::siltwater PROPERTIES
    IMPORTED_LOCATION "${_siltwater}/lib/libsiltwater_c.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_siltwater}/include"
    INTERFACE_LINK_LIBRARIES "Threads::Threads;m;${CMAKE_DL_LIBS}")

  add_library(siltwater::shared SHARED IMPORTED)
  set_target_properties(siltwater::shared PROPERTIES
    IMPORTED_LOCATION "${_siltwater}/lib/libsiltwater_c${CMAKE_SHARED_LIBRARY_SUFFIX}"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${_siltwater}/include")
endif()
unset(_siltwater)
