/* liblz4 on several threads, for lz4_main.py. Its few calls are declared here, so that the
 * library's header need not be installed. */
#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

enum { MAX_THREADS = 1024, INTERFACE_VERSION = 100 };

typedef struct Preferences {
    int block_code, is_independent, checks_content, frame_type;
    unsigned long long content_size;
    unsigned dictionary, checks_blocks, others[6];
} Preferences;

size_t LZ4F_compressFrame(void *, size_t, const void *, size_t, const Preferences *);
size_t LZ4F_createDecompressionContext(void **, unsigned);
size_t LZ4F_decompress(void *, void *, size_t *, const void *, size_t *, const void *);
size_t LZ4F_freeDecompressionContext(void *);
unsigned LZ4F_isError(size_t);

int run_shares(int compresses, int threads, int block_code, char *content, char *frames,
               uint64_t *frame_sizes, size_t content_size, size_t frame_capacity);

typedef struct Share {
    char *content, *frame;
    size_t content_size, frame_capacity;
    uint64_t *frame_size;
    int block_code, has_failed;
} Share;

static void *compress(void *state)
{
    Share *share = state;
    Preferences preferences = {share->block_code, .is_independent = 1, .checks_blocks = 1};
    *share->frame_size = LZ4F_compressFrame(share->frame, share->frame_capacity, share->content,
                                            share->content_size, &preferences);
    share->has_failed = (int)LZ4F_isError(*share->frame_size);
    return NULL;
}

static void *decompress(void *state)
{
    Share *share = state;
    void *context;
    size_t made = share->content_size, taken = *share->frame_size;
    LZ4F_createDecompressionContext(&context, INTERFACE_VERSION);
    size_t lacking = LZ4F_decompress(context, share->content, &made, share->frame, &taken, NULL);
    share->has_failed = lacking || made != share->content_size;
    LZ4F_freeDecompressionContext(context);
    return NULL;
}

/* Nonzero if any share failed. */
int run_shares(int compresses, int threads, int block_code, char *content, char *frames,
               uint64_t *frame_sizes, size_t content_size, size_t frame_capacity)
{
    static Share shares[MAX_THREADS];
    static pthread_t handles[MAX_THREADS];
    int has_failed = 0;
    for (size_t i = 0; i < (size_t)threads; i++) {
        size_t start = content_size * i / (size_t)threads;
        size_t end = content_size * (i + 1) / (size_t)threads;
        char *share = content + start, *frame = frames + i * frame_capacity;
        uint64_t *frame_size = frame_sizes + i;
        shares[i] = (Share){share, frame, end - start, frame_capacity, frame_size, block_code};
        pthread_create(&handles[i], NULL, compresses ? compress : decompress, &shares[i]);
    }
    for (int i = 0; i < threads; i++) {
        pthread_join(handles[i], NULL);
        has_failed |= shares[i].has_failed;
    }
    return has_failed;
}
