kernel void sum(global float *v1, global const float *v2)
{
    size_t i = get_global_id(0);
    v1[i] += v2[i];
}
