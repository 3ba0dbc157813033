/* LZ4 compression on the device, in the standard frame format. The conventions of <clave/clave.h>
 * hold, except that these calls wait for the device, since their sizes depend on the data.
 *
 * Written    One frame of independent 64 KiB blocks, each with a checksum. `lz4 -d` reads it. It
 *            holds an array's bytes in row-major order, and neither its type nor its shape.
 * Read       One or more frames of any kind, one after another, but none that needs a dictionary.
 *            Linked blocks and the legacy format are decoded on the host, by liblz4 if that is
 *            installed. A checksum of a frame's whole content is checked on the host.
 * Bad data   A cut, damaged or lying frame gives CLAVE_ERROR_DATA, with a message that names the
 *            frame, the block and the byte. Nothing outside the buffers is touched.
 */
#ifndef CLAVE_LZ4_H
#define CLAVE_LZ4_H

#include <clave/clave.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Whole arrays ---------------------------------------------------------------------------- */

/* `frame` gets a vector of u8. To compress host memory, borrow it with clave_array_borrow. */
CLAVE_API clave_status clave_lz4_compress(clave_array *array, clave_array **frame);

/* `array` gets a vector of `type`, whose size must divide the content's. clave_array_view gives it
 * a shape. */
CLAVE_API clave_status clave_lz4_decompress(clave_array *frames, clave_type type,
                                            clave_array **array);

/* The most bytes that a frame of so much content can take. */
CLAVE_API uint64_t clave_lz4_bound(uint64_t content_size);

/* As the two above, with the frames in host memory, so that only they cross the bus. `size` gets
 * the frame's size, even where the call fails because the capacity is less. */
CLAVE_API clave_status clave_lz4_compress_to_host(clave_array *array, void *frame, size_t capacity,
                                                  size_t *size);
CLAVE_API clave_status clave_lz4_decompress_from_host(clave_context *context, const void *frames,
                                                      size_t size, clave_type type,
                                                      clave_array **array);

/* ---- Streams --------------------------------------------------------------------------------- */

/* Data of any size, in bounded memory and within the context's memory limit:
 *
 *     for each piece of input:   feed it, then read until the size is 0
 *     after the last:            end, then read until the size is 0
 *
 * Pieces may be of any size and split anywhere. Output comes in batches of some megabytes. A stream
 * keeps its context alive, and belongs to one thread at a time. Once a read has failed, it can only
 * be released. */
typedef struct clave_lz4_stream clave_lz4_stream;

CLAVE_API clave_status clave_lz4_stream_create_compressor(clave_context *context,
                                                          clave_lz4_stream **out);
CLAVE_API clave_status clave_lz4_stream_create_decompressor(clave_context *context,
                                                            clave_lz4_stream **out);
CLAVE_API void clave_lz4_stream_release(clave_lz4_stream *stream);

/* The bytes, or the array, must last unchanged until a read gives a size of 0. Feeding again before
 * that is an error. */
CLAVE_API clave_status clave_lz4_stream_feed(clave_lz4_stream *stream, const void *bytes,
                                             size_t size);
CLAVE_API clave_status clave_lz4_stream_feed_array(clave_lz4_stream *stream, clave_array *array);

/* Says that nothing more will be fed. It may come straight after the last feed. */
CLAVE_API clave_status clave_lz4_stream_end(clave_lz4_stream *stream);

/* Does the work. `size` gets the bytes written: 0 once more input is needed, or all is done. */
CLAVE_API clave_status clave_lz4_stream_read(clave_lz4_stream *stream, void *destination,
                                             size_t capacity, size_t *size);

#ifdef __cplusplus
}
#endif
#endif
