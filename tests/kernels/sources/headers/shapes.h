typedef float real;

typedef struct {
    uchar kind;
    float2 position;
    long id;
} Particle;

typedef union {
    float real;
    uint bits;
} Word;

void store(global int *cells, int index)
{
    cells[index] = index;
}
