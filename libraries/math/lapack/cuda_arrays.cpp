#include "libraries/math/lapack/cuda_arrays.hpp"

#include "libraries/math/lapack/cuda_libraries.hpp"
#include "support/rounding.hpp"

namespace sheaf::math::lapack {
namespace {

constexpr unsigned block_threads = 256;

// clang-format off
#define SHEAF_SPLIT_INDEX(part, limit)                                                             \
  "rem.u64 " part ", %item, " limit "; div.u64 %item, %item, " limit ";\n"
#define SHEAF_LOCATE(place)                                                                        \
  "ld.param.u64 %x, [" place "]; ld.param.u64 %" place ", [" place "+8];\n"                        \
  "setp.ne.u64 %p, %x, 0; mad.lo.u64 %x, %item, 8, %x;\n"                                          \
  "@%p ld.u64 %x, [%x]; @%p add.u64 %" place ", %" place ", %x;\n"                                 \
  "ld.param.u64 %x, [" place "+16]; mad.lo.u64 %" place ", %row, %x, %" place ";\n"                \
  "ld.param.u64 %x, [" place "+24]; mad.lo.u64 %" place ", %column, %x, %" place ";\n"             \
  "ld.param.u64 %x, [" place "+32]; mad.lo.u64 %" place ", %item, %x, %" place ";\n"               \
  "mad.lo.u64 %" place ", %word, 4, %" place ";\n"
// A thread takes one word of an extent. The body finds its addresses in %to and %from, and two
// more arguments in %x and %y.
#define SHEAF_KERNEL(name, body)                                                                   \
  ".visible .entry " name "(.param .align 8 .b8 size[32], .param .align 8 .b8 to[40],\n"           \
  "  .param .align 8 .b8 from[40], .param .u64 one, .param .u64 other) {\n"                        \
  ".reg .pred %p; .reg .b32 %a, %b; .reg .b64 %item, %column, %row, %word, %to, %from, %x, %y;\n"  \
  "mov.u32 %a, %ctaid.x; mov.u32 %b, %ntid.x; mul.wide.u32 %item, %a, %b;\n"                       \
  "mov.u32 %a, %tid.x; cvt.u64.u32 %x, %a; add.u64 %item, %item, %x;\n"                            \
  "ld.param.u64 %x, [size]; shr.u64 %x, %x, 2;\n" SHEAF_SPLIT_INDEX("%word", "%x")                 \
  "ld.param.u64 %x, [size+8];\n" SHEAF_SPLIT_INDEX("%row", "%x")                                   \
  "ld.param.u64 %x, [size+16];\n" SHEAF_SPLIT_INDEX("%column", "%x")                               \
  "ld.param.u64 %x, [size+24]; setp.ge.u64 %p, %item, %x; @%p ret;\n"                              \
  SHEAF_LOCATE("to") SHEAF_LOCATE("from")                                                          \
  "ld.param.u64 %x, [one]; ld.param.u64 %y, [other];\n" body "ret; }\n"

constexpr const char *ptx =
    ".version 7.0\n.target sm_52\n.address_size 64\n"
    // %x and %y are the band.
    SHEAF_KERNEL("sheaf_copy",
                 "sub.s64 %row, %row, %column;\n"
                 "setp.lt.s64 %p, %row, %x; setp.gt.or.s64 %p, %row, %y, %p; @%p ret;\n"
                 "ld.u32 %a, [%from]; st.u32 [%to], %a;\n")
    SHEAF_KERNEL("sheaf_fill", "cvt.u32.u64 %a, %x; st.u32 [%to], %a;\n")
    SHEAF_KERNEL("sheaf_widen", "ld.s32 %x, [%from]; st.u64 [%to], %x;\n")
    SHEAF_KERNEL("sheaf_list", "st.u64 [%to], %from;\n")
    // A real has %x bytes, and the imaginary part comes %y bytes later. The shifts drop the sign.
    SHEAF_KERNEL("sheaf_find_zeros",
                 "add.u64 %y, %from, %y; setp.eq.u64 %p, %x, 8; @%p bra wide;\n"
                 "ld.u32 %a, [%from]; ld.u32 %b, [%y]; or.b32 %a, %a, %b; shl.b32 %a, %a, 1;\n"
                 "cvt.u64.u32 %x, %a; bra test;\n"
                 "wide: ld.u64 %x, [%from]; ld.u64 %y, [%y]; or.b64 %x, %x, %y; shl.b64 %x, %x, 1;\n"
                 "test: setp.ne.u64 %p, %x, 0; @%p ret;\n"
                 "cvt.u32.u64 %a, %row; add.u32 %a, %a, 1;\n"
                 "atom.cas.b32 %b, [%to], 0, %a; red.min.s32 [%to], %a;\n");
// clang-format on
static_assert(sizeof(extent) == 32 && sizeof(place) == 40);

struct kernels {
  explicit kernels(cuda_stream &) { call_driver("cuModuleLoadData", &module, ptx); }

  void *module = nullptr;
};

void launch(cuda_stream &stream, const char *name, extent size, place to, place from,
            std::int64_t one = 0, std::int64_t other = 0) {
  const std::uint64_t words = size.element_bytes / 4 * size.rows * size.columns * size.count;
  if (words == 0) return;
  void *function = nullptr;
  call_driver("cuModuleGetFunction", &function, stream.own<kernels>().module, name);
  void *arguments[] = {&size, &to, &from, &one, &other};
  call_driver("cuLaunchKernel", function,
              static_cast<unsigned>(divide_rounding_up(words, block_threads)), 1U, 1U,
              block_threads, 1U, 1U, 0U, stream.handle, +arguments, static_cast<void **>(nullptr));
}

} // namespace

void copy(cuda_stream &stream, const extent &size, const place &to, const place &from, band part) {
  launch(stream, "sheaf_copy", size, to, from, part.least, part.most);
}

void widen(cuda_stream &stream, const extent &size, const place &to, const place &from) {
  launch(stream, "sheaf_widen", size, to, from);
}

void fill(cuda_stream &stream, const extent &size, const place &to, std::uint32_t word) {
  launch(stream, "sheaf_fill", size, to, {}, word);
}

void list(cuda_stream &stream, std::int64_t count, void **table, const place &matrices) {
  const place entries{.first = std::bit_cast<std::intptr_t>(table), .stride = sizeof(void *)};
  launch(stream, "sheaf_list", {4, 1, 1, count}, entries, matrices);
}

void find_zeros(cuda_stream &stream, const extent &size, std::size_t real_bytes,
                const place &column, int *rows) {
  const place results{.first = std::bit_cast<std::intptr_t>(rows), .stride = sizeof(int)};
  launch(stream, "sheaf_find_zeros", {4, size.rows, 1, size.count}, results, column,
         static_cast<std::int64_t>(real_bytes),
         static_cast<std::int64_t>(size.element_bytes - real_bytes));
}

} // namespace sheaf::math::lapack
