// OpenCL C, for address spaces, work groups and denormal modes.
float scaled(__global const float *values, int at) { return values[at] * 0x1p-130f; }

__kernel void scale(__global float *out, __global const float *in, __local float *shared, int at) {
    shared[at] = scaled(in, at);
    out[at] = shared[0];
}
