# For find_package(clave). It gives clave::clave, clave::io, clave::gl, their static twins and
# clave::command; with COMPONENTS mpi, also clave::mpi.
include(${CMAKE_CURRENT_LIST_DIR}/claveTargets.cmake)
# On Windows one DLL is all three.
foreach(clave_part io gl)
  if(NOT TARGET clave::${clave_part})
    add_library(clave::${clave_part} INTERFACE IMPORTED)
    set_target_properties(clave::${clave_part} PROPERTIES INTERFACE_LINK_LIBRARIES clave::clave)
  endif()
endforeach()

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
