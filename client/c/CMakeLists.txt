# Builds the library with Cargo. Install it, or take it in with add_subdirectory. Either way, link Intercut::intercut.
cmake_minimum_required(VERSION 3.20)
project(Intercut VERSION 0.2.0 LANGUAGES C)
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(CARGO cargo REQUIRED)
set(INTERCUT_TARGET_DIR "${CMAKE_CURRENT_BINARY_DIR}/target" CACHE PATH "Where Cargo builds")
if(CMAKE_BUILD_TYPE STREQUAL "Debug")
  set(profile dev)
  set(built "${INTERCUT_TARGET_DIR}/debug")
else()
  set(profile release)
  set(built "${INTERCUT_TARGET_DIR}/release")
endif()

# On Windows a program links with one file, and loads another.
if(WIN32)
  set(library intercut.dll)
  set(library_dir "${CMAKE_INSTALL_BINDIR}")
  set(linked libintercut.dll.a)
  if(MSVC)
    set(linked intercut.dll.lib)
  endif()
else()
  set(library libintercut${CMAKE_SHARED_LIBRARY_SUFFIX})
  set(library_dir "${CMAKE_INSTALL_LIBDIR}")
  set(linked ${library})
endif()

add_custom_target(intercut_cargo ALL
  COMMAND "${CARGO}" build --locked --profile ${profile} --target-dir "${INTERCUT_TARGET_DIR}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
  BYPRODUCTS "${built}/${library}"
  USES_TERMINAL)
add_library(Intercut::intercut SHARED IMPORTED GLOBAL)
add_dependencies(Intercut::intercut intercut_cargo)
set_target_properties(Intercut::intercut PROPERTIES
  IMPORTED_LOCATION "${built}/${library}"
  IMPORTED_IMPLIB "${built}/${linked}"
  IMPORTED_NO_SONAME TRUE
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_SOURCE_DIR}/include")

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Intercut")
configure_package_config_file(cmake/IntercutConfig.cmake.in IntercutConfig.cmake
  INSTALL_DESTINATION "${package_dir}"
  PATH_VARS library_dir CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(IntercutConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
# With a path that is relative to the file, the installed folder can be moved.
file(RELATIVE_PATH to_include "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/intercut.pc.in intercut.pc @ONLY)

install(FILES include/intercut.h TYPE INCLUDE)
install(PROGRAMS "${built}/${library}" DESTINATION "${library_dir}")
if(WIN32)
  install(FILES "${built}/${linked}" TYPE LIB)
endif()
install(FILES "${PROJECT_BINARY_DIR}/IntercutConfig.cmake" "${PROJECT_BINARY_DIR}/IntercutConfigVersion.cmake"
  DESTINATION "${package_dir}")
install(FILES "${PROJECT_BINARY_DIR}/intercut.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
