# What `cpack` makes: a zip for Windows, and otherwise the Debian packages clave and clave-mpi.
set(CPACK_PACKAGE_CONTACT "The Clave project")
set(CPACK_PACKAGE_VENDOR ${CPACK_PACKAGE_CONTACT})
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

if(WIN32)
  set(CPACK_GENERATOR ZIP)
elseif(EXISTS /etc/debian_version)
  set(CPACK_GENERATOR DEB)
else()
  set(CPACK_GENERATOR TGZ)
endif()

set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${PROJECT_BINARY_DIR})
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

set(CPACK_DEBIAN_MAIN_PACKAGE_NAME clave)
set(CPACK_DEBIAN_MAIN_DESCRIPTION "The clave command, its libraries and their headers.")
set(CPACK_DEBIAN_MAIN_PACKAGE_DEPENDS "libuchardet0, libopenblas0, libsndfile1")
set(CPACK_DEBIAN_MAIN_PACKAGE_RECOMMENDS
    "ocl-icd-libopencl1 | libopencl1, pocl-opencl-icd | opencl-icd, liblz4-1, liblcms2-2, libzip4 | libzip5, libwebpmux3, libtiff6, libsdl2-2.0-0, libfreetype6, libharfbuzz0b, libfribidi0, libfontconfig1, fonts-dejavu-core")
set(CPACK_DEBIAN_MAIN_PACKAGE_SUGGESTS "libglfw3, libegl1, libgl1, oclgrind, clave-mpi")

set(CPACK_DEBIAN_MPI_PACKAGE_NAME clave-mpi)
set(CPACK_DEBIAN_MPI_DESCRIPTION "What clave --mpi and <clave/mpi.h> need.")
set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "clave (= ${PROJECT_VERSION})")
set(CPACK_DEBIAN_MPI_PACKAGE_RECOMMENDS mpi-default-bin)

include(CPack)
