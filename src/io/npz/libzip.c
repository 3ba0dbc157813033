#include "io/npz/libzip.h"

#include "core/error.h"
#include "core/libraries.h"
#include "core/remedy.h"

Libzip libzip;

clave_status libzip_find(const char *name)
{
#define IMPORT(Result, name, parameters) {"zip_" #name, &libzip.name},
    static const Import imports[] = {LIBZIP_FUNCTIONS(IMPORT){0}};
    return library_import(LIBRARY_ZIP, imports)
               ? CLAVE_OK
               : FAIL(CLAVE_ERROR_FILE,
                      "'%s' needs libzip; " REMEDY("libzip4 or libzip5", "zip.dll"), name);
}
