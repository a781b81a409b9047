// Tells the checker of -fsanitize=sycl about a whole batch in one call.
#include "compiler/spmd/widen.hpp"

#include "compiler/kernel/batched.hpp"

#include <sheaf/abi/check.hpp>

using namespace llvm;

namespace sheaf::spmd {
namespace {

enum batched_parameter : unsigned { site, size, item, lanes, address, stride };

} // namespace

bool is_batched(const CallInst &call, const shape_analysis &shapes) {
  if (!call.hasFnAttr(kernel::batched_attribute)) return false;
  const shape number = shapes[call.getArgOperand(item)];
  return shapes[call.getArgOperand(site)].is_uniform() &&
         shapes[call.getArgOperand(size)].is_uniform() && number.affine && number.stride == 1 &&
         !number.guarded;
}

void widen_batched(lane_builder &b, CallInst &call) {
  Value *const pointer = call.getArgOperand(address);
  const shape form = b.shapes[pointer];
  Value *first = form.affine ? b.first_lane(pointer) : nullptr;
  Value *step = b.getInt64(form.stride);
  if (!form.affine || form.guarded) {
    Value *const table = b.temporary(b.vector_type(pointer->getType()));
    b.CreateStore(b.vector(pointer), table);
    Value *const is_affine = form.affine ? b.guard(pointer) : b.getFalse();
    first = first ? b.CreateSelect(is_affine, first, table) : table;
    step = b.CreateSelect(is_affine, step, b.getInt64(abi::check_stride_of_table));
  }
  const auto uniform = [&](unsigned position) {
    return b.first_lane(call.getArgOperand(position));
  };
  b.CreateCall(call.getCalledFunction(),
               {uniform(site), uniform(size), uniform(item),
                b.CreateZExt(b.mask_bits(b.mask), b.getInt32Ty()), first, step});
}

} // namespace sheaf::spmd
