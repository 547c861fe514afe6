# Gives the targets siltwater::siltwater, which is static, and siltwater::shared.
get_filename_component(_siltwater "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET siltwater::siltwater)
  add_library(siltwater::siltwater STATIC IMPORTED)
  set_target_properties(siltwater::siltwater PROPERTIES
    IMPORTED_LOCATION "${_siltwater}/lib/@STATIC@"
    INTERFACE_INCLUDE_DIRECTORIES "${_siltwater}/include"
    INTERFACE_LINK_LIBRARIES "@SYSTEM@")

  add_library(siltwater::shared SHARED IMPORTED)
  set_target_properties(siltwater::shared PROPERTIES
    IMPORTED_LOCATION "${_siltwater}/@SHARED@"
    INTERFACE_INCLUDE_DIRECTORIES "${_siltwater}/include")
  if(WIN32)
    set_target_properties(siltwater::shared PROPERTIES IMPORTED_IMPLIB "${_siltwater}/lib/@IMPORT@")
  endif()
endif()
unset(_siltwater)
