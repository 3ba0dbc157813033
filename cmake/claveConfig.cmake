# For find_package(clave). It gives clave::clave, clave::io, clave::gl, their static twins and
# clave::command; with COMPONENTS mpi, also clave::mpi.
include(${CMAKE_CURRENT_LIST_DIR}/claveTargets.cmake)
if(NOT TARGET clave::io)
  add_library(clave::io INTERFACE IMPORTED)
  set_target_properties(clave::io PROPERTIES INTERFACE_LINK_LIBRARIES clave::clave)
endif()

if("mpi" IN_LIST clave_FIND_COMPONENTS AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/claveMpiTargets.cmake)
  include(CMakeFindDependencyMacro)
  find_dependency(MPI COMPONENTS C)
  include(${CMAKE_CURRENT_LIST_DIR}/claveMpiTargets.cmake)
endif()

foreach(clave_component IN LISTS clave_FIND_COMPONENTS)
  if(clave_FIND_REQUIRED_${clave_component} AND NOT TARGET clave::${clave_component})
    set(clave_FOUND FALSE)
    set(clave_NOT_FOUND_MESSAGE "This Clave was installed without clave::${clave_component}")
  endif()
endforeach()
