/* Makes libjpeg fail by jumping, where it would print and exit. */
#ifndef CLAVE_IO_IMAGE_JPEG_ERRORS_H
#define CLAVE_IO_IMAGE_JPEG_ERRORS_H

#include <clave/clave.h>
#include <setjmp.h>
#include <stdio.h>

#include <jconfig.h> /* the version, on which the numbers of the errors depend */
#include <jerror.h>
#include <jpeglib.h>

typedef struct JpegErrors {
    struct jpeg_error_mgr manager;
    jmp_buf escape;
    clave_status status;
} JpegErrors;

/* Runs `work`, and turns a failure of libjpeg's into a status and a message. The work points its
 * object's `err` at the manager, and keeps what must be freed in `state`. */
clave_status jpeg_errors_attempt(JpegErrors *errors, clave_status (*work)(void *state),
                                 void *state);

/* For a callback of libjpeg's, which has set the message. */
_Noreturn void jpeg_errors_abandon(j_common_ptr jpeg, clave_status status);

#endif
