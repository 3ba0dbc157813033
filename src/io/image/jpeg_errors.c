#include "io/image/jpeg_errors.h"

#include "core/error.h"

void jpeg_errors_abandon(j_common_ptr jpeg, clave_status status)
{
    JpegErrors *errors = (JpegErrors *)jpeg->err;
    errors->status = status;
    longjmp(errors->escape, 1);
}

static void on_error(j_common_ptr jpeg)
{
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    switch (jpeg->err->msg_code) {
    case JERR_OUT_OF_MEMORY:
        jpeg_errors_abandon(jpeg, FAIL_NO_MEMORY());
    case JWRN_JPEG_EOF:
        error_format("is a damaged JPEG: the file is cut short");
        break;
    case JERR_BAD_PRECISION:
    case JERR_SOF_UNSUPPORTED:
    case JERR_IMAGE_TOO_BIG:
        error_format("is a JPEG of a kind that Clave does not read: %s", message);
        break;
    default:
        error_format(jpeg->is_decompressor ? "is a damaged JPEG: %s" : "libjpeg failed: %s",
                     message);
    }
    jpeg_errors_abandon(jpeg, CLAVE_ERROR_FILE);
}

/* After most warnings libjpeg makes pixels up. These few come from sloppy writers of whole files.
 */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR &&
        code != JWRN_ADOBE_XFORM && code != JWRN_NOT_SEQUENTIAL && code != JWRN_BOGUS_ICC)
        on_error(jpeg);
}

clave_status jpeg_errors_attempt(JpegErrors *errors, clave_status (*work)(void *state), void *state)
{
    jpeg_std_error(&errors->manager);
    errors->manager.error_exit = on_error;
    errors->manager.emit_message = on_message;
    if (setjmp(errors->escape))
        return errors->status;
    return work(state);
}
