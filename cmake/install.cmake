# What `cmake --install` gives. All of it can be moved, as a whole, to another prefix.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "Where libraries go, under the prefix")
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/clave)
set(pkgconfig_folder ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

function(clave_install export component)
  install(TARGETS ${ARGN} EXPORT ${export}
          RUNTIME COMPONENT ${component} LIBRARY COMPONENT ${component} ARCHIVE COMPONENT ${component}
          INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${export} NAMESPACE clave:: DESTINATION ${cmake_folder} COMPONENT ${component})
  set_target_properties(${ARGN} PROPERTIES INSTALL_RPATH "${origin}")
  if(NOT CMAKE_CROSSCOMPILING)
    # Each is linked with the search path that it will be installed with. To leave room for another,
    # CMake would add empty entries to it, and those load libraries from the current folder.
    set_target_properties(${ARGN} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endfunction()

# The rest of the arguments are the libraries that a static link needs as well.
function(clave_describe library component requires purpose)
  list(TRANSFORM ARGN REPLACE "^([^-])" "-l\\1")
  list(JOIN ARGN " " private_libraries)
  set(here ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${here} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/library.pc.in ${library}.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${library}.pc DESTINATION ${pkgconfig_folder} COMPONENT ${component})
endfunction()

set(headers clave draw gl image kernel lazy lz4 native window)
list(TRANSFORM headers REPLACE ".+" "include/clave/\\0.h")
install(FILES ${headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clave)
install(DIRECTORY include/clave/unstable DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clave)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY autoit csharp DESTINATION ${CMAKE_INSTALL_DOCDIR})

write_basic_package_version_file(claveConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/claveConfig.cmake ${PROJECT_BINARY_DIR}/claveConfigVersion.cmake
        DESTINATION ${cmake_folder})
clave_describe(clave main "" "${PROJECT_DESCRIPTION}" ${system_libraries})

if(WIN32)
  clave_install(claveTargets main clave clave_command)
  if(CLAVE_WINDOWS_LIBRARIES)
    install(DIRECTORY ${CLAVE_WINDOWS_LIBRARIES}/bin/ DESTINATION ${CMAKE_INSTALL_BINDIR})
    install(DIRECTORY ${CLAVE_WINDOWS_LIBRARIES}/licenses DESTINATION ${CMAKE_INSTALL_DOCDIR})
  endif()
  # By name alone. The linker's own list has ordinals, which change from release to release.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports "")
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX MATCHALL "\nCLAVE_API[^(]+" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *\n](clave_[a-z0-9_]+)$" "    \\1\n")
    string(APPEND exports ${declarations})
  endforeach()
  file(WRITE ${PROJECT_BINARY_DIR}/clave.def "LIBRARY clave.dll\nEXPORTS\n${exports}")
  install(FILES ${PROJECT_BINARY_DIR}/clave.def DESTINATION ${CMAKE_INSTALL_LIBDIR})
  return()
endif()

# The build folder's command must not look for libraries where the installed one does: beside a build
# in /tmp, anyone may make that folder.
clave_add_command(clave_installed_command)
clave_install(claveTargets main clave clave_io clave_gl clave_static clave_io_static clave_gl_static
              clave_installed_command)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(clave_installed_command PROPERTIES INSTALL_RPATH "${origin}/${to_libraries}"
                                                         RUNTIME_OUTPUT_DIRECTORY to_install)
clave_describe(clave_io main clave "Image files and raw pixels for Clave" ${codec_files})
clave_describe(clave_gl main clave "Windows and OpenGL textures for Clave")

if(TARGET clave_mpi)
  clave_install(claveMpiTargets mpi clave_mpi)
  install(FILES include/clave/mpi.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/clave COMPONENT mpi)
  clave_describe(clave_mpi mpi clave "Clave across machines; compile with mpicc")
endif()

if(TARGET clave_references)
  set(data ${CMAKE_INSTALL_DATADIR})
  install(FILES ${PROJECT_BINARY_DIR}/clave.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/clave.bash DESTINATION ${data}/bash-completion/completions RENAME clave)
  install(FILES ${PROJECT_BINARY_DIR}/clave.zsh DESTINATION ${data}/zsh/site-functions RENAME _clave)
  install(FILES ${PROJECT_BINARY_DIR}/clave.fish DESTINATION ${data}/fish/vendor_completions.d)
endif()
