kernel void add(global int *to, ulong from, local int *shared) {
  shared[get_local_id(0)] = ((global const int *)from)[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  to[get_global_id(0)] += shared[get_local_id(0) ^ 1];
}
