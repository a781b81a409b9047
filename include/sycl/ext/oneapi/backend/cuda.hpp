// The native types of the CUDA back end. They are declared as <cuda.h> declares them, so that
// header may come before this one, after it, or not at all.
#pragma once

#include <sycl/backend.hpp>

#define SYCL_EXT_ONEAPI_BACKEND_CUDA 1

using CUdevice = int;
using CUdeviceptr = unsigned long long;
using CUcontext = struct CUctx_st *;
using CUstream = struct CUstream_st *;
using CUevent = struct CUevent_st *;
using CUgraph = struct CUgraph_st *;

namespace sycl {
namespace detail {

template <class SyclType> struct cuda_native;
template <> struct cuda_native<device> {
  using type = CUdevice;
};
template <> struct cuda_native<context> {
  using type = CUcontext;
};
template <> struct cuda_native<queue> {
  using type = CUstream;
};
template <> struct cuda_native<event> {
  using type = CUevent;
};
template <> struct cuda_native<executable_graph> {
  using type = CUgraph;
};
template <class T, int Dimensions, class Allocator>
struct cuda_native<buffer<T, Dimensions, Allocator>> {
  using type = CUdeviceptr;
};

} // namespace detail

template <> class backend_traits<backend::ext_oneapi_cuda> {
public:
  template <class SyclType> using input_type = typename detail::cuda_native<SyclType>::type;
  template <class SyclType> using return_type = input_type<SyclType>;
};

} // namespace sycl
