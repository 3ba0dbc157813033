# The Python package, whose one extension suits every CPython from 3.11 on. A wheel has the command too.
if(CLAVE_WINDOWS_PYTHON)
  # The folder of a Python that cannot run here.
  set(Python_INCLUDE_DIRS ${CLAVE_WINDOWS_PYTHON}/include)
  set(Python_LIBRARY_DIRS ${CLAVE_WINDOWS_PYTHON}/libs)
else()
  find_package(Python 3.11 COMPONENTS Interpreter Development.Module)
endif()
if(NOT CLAVE_WINDOWS_PYTHON AND NOT Python_FOUND)
  if(SKBUILD)
    message(FATAL_ERROR "Python's headers are missing: install python3-dev")
  endif()
  list(APPEND left_out "the Python package, which needs the headers of Python 3.11 or later")
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/clave)
clave_sources(sources python/extension/*.c)
add_library(clave_python MODULE ${sources})
set_target_properties(clave_python PROPERTIES OUTPUT_NAME _core PREFIX "" SUFFIX .abi3.so
                                              LIBRARY_OUTPUT_DIRECTORY ${package})
target_include_directories(clave_python PRIVATE include)
target_include_directories(clave_python SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
target_compile_definitions(clave_python PRIVATE CLAVE_VERSION="${PROJECT_VERSION}")
target_link_libraries(clave_python PRIVATE ${system_libraries})
# Python's tables hold functions as void *.
target_compile_options(clave_python PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wno-pedantic>)
if(WIN32)
  set_target_properties(clave_python PROPERTIES SUFFIX .pyd)
  target_link_directories(clave_python PRIVATE ${Python_LIBRARY_DIRS})
  target_link_libraries(clave_python PRIVATE python3)
elseif(APPLE)
  target_link_options(clave_python PRIVATE LINKER:-undefined,dynamic_lookup)
endif()

if(NOT SKBUILD)
  clave_sources(modules python/clave/*.py)
  foreach(module IN LISTS modules)
    configure_file(${module} ${module} COPYONLY)
  endforeach()
  if(WIN32)
    target_link_libraries(clave_python PRIVATE clave)
    add_custom_command(TARGET clave_python POST_BUILD
                       COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:clave> ${package})
    return()
  endif()
  # A core of its own, since the tests load libclave into the same process.
  foreach(part clave clave_core clave_io clave_gl)
    target_sources(clave_python PRIVATE $<TARGET_OBJECTS:${part}_objects>)
  endforeach()
  target_link_libraries(clave_python PRIVATE ${codecs})
  target_link_options(clave_python PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:LINKER:-Bsymbolic>)
  return()
endif()

# ---- A wheel, in which the extension and the command share the libraries beside them -------------

if(WIN32)
  install(TARGETS clave_python LIBRARY DESTINATION clave)
  if(CLAVE_WINDOWS_TREE)
    # Where Clave has been installed, with the libraries that it carries.
    target_link_libraries(clave_python PRIVATE ${CLAVE_WINDOWS_TREE}/lib/libclave.dll.a)
    install(DIRECTORY ${CLAVE_WINDOWS_TREE}/bin/ DESTINATION clave)
    install(DIRECTORY ${CLAVE_WINDOWS_TREE}/share/doc/clave/licenses DESTINATION ${SKBUILD_METADATA_DIR})
  else()
    target_link_libraries(clave_python PRIVATE clave)
    install(TARGETS clave clave_command RUNTIME DESTINATION clave)
  endif()
  # The entry point of pyproject.toml. Outside the package, it does not wait for NumPy.
  install(FILES python/clave/__main__.py DESTINATION . RENAME _clave_command.py)
  return()
endif()

# What scripts/carry_libraries.py will put before the names of the libraries that it adds.
if(CLAVE_CARRIED_PREFIX)
  target_compile_definitions(clave_core_objects PRIVATE CLAVE_CARRIED_PREFIX="${CLAVE_CARRIED_PREFIX}")
  # Small systems leave out the tables of glibc's iconv.
  find_library(ICONV_LIBRARY iconv REQUIRED)
  target_link_libraries(clave_io PRIVATE ${ICONV_LIBRARY})
endif()
set(libraries clave clave_io clave_gl)
target_link_libraries(clave_python PRIVATE ${libraries})
# A wheel cannot hold symbolic links, so each file is called by its soname.
set_target_properties(${libraries} PROPERTIES VERSION 0)
foreach(target clave_python clave_command ${libraries})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${origin}")
  if(NOT APPLE)
    # Python calls some of the libraries only by ctypes. None is taken from LD_LIBRARY_PATH.
    target_link_options(${target} PRIVATE LINKER:--no-as-needed,--disable-new-dtags)
  endif()
  install(TARGETS ${target} RUNTIME DESTINATION clave LIBRARY DESTINATION clave NAMELINK_SKIP)
endforeach()
configure_file(python/launcher.sh.in launcher.sh @ONLY)
install(PROGRAMS ${PROJECT_BINARY_DIR}/launcher.sh DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME clave)
