/* What a message tells a user who lacks a library: Debian's package, or the file for Windows. */
#ifndef CLAVE_CORE_REMEDY_H
#define CLAVE_CORE_REMEDY_H

#ifdef _WIN32
#define REMEDY(package, file) "put " file " beside clave.dll"
#else
#define REMEDY(package, file) "install " package
#endif

#endif
