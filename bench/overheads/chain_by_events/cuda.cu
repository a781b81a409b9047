// CUDA programs order such a chain by putting it on one stream.
#include "overheads/launch/cuda.cu"
