// Sub-group shuffles whose lanes are known only at run time, with x86's variable permutes. Going
// through memory instead is slow, since a load that spans two stores waits for both to retire.
#include "compiler/targets/cpu/permutes.hpp"

#include "compiler/spmd/slice.hpp"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

using namespace llvm;

namespace sheaf::targets::cpu {
namespace {

unsigned length_of(const Value *vector) {
  return cast<FixedVectorType>(vector->getType())->getNumElements();
}

using spmd::slice;

/// `indices` fills one register, and its elements are as wide as the table's. Each instruction
/// ignores the bits of an index that are beyond its own table.
Value *look_up(IRBuilderBase &b, Value *table, Value *indices) {
  const unsigned count = length_of(indices), half = length_of(table) / 2;
  const unsigned bits = indices->getType()->getPrimitiveSizeInBits().getFixedValue();
  const bool has_words = indices->getType()->getScalarSizeInBits() == 32;
  if (length_of(table) == count) {
    const Intrinsic::ID permute = bits == 256 ? Intrinsic::x86_avx2_permd
                                  : has_words ? Intrinsic::x86_avx512_permvar_si_512
                                              : Intrinsic::x86_avx512_permvar_di_512;
    return b.CreateIntrinsic(permute, {table, indices});
  }
  Value *const low = slice(b, table, 0, half), *const high = slice(b, table, half, half);
  if (bits == 512 && half == count)
    return b.CreateIntrinsic(has_words ? Intrinsic::x86_avx512_vpermi2var_d_512
                                       : Intrinsic::x86_avx512_vpermi2var_q_512,
                             {low, indices, high});
  Value *const is_high = b.CreateIsNotNull(b.CreateAnd(indices, half));
  Value *const from_low = look_up(b, low, indices);
  return b.CreateSelect(is_high, look_up(b, high, indices), from_low);
}

} // namespace

Value *permute(IRBuilderBase &b, Value *values, Value *lanes, const processor &cpu) {
  const unsigned count = length_of(values), bits = values->getType()->getScalarSizeInBits();
  const unsigned register_bits = std::min(cpu.register_bits(), count * bits);
  if (cpu.is_arm() || register_bits < 256) return nullptr;
  if (bits == 64 && register_bits == 256) {
    // AVX2 permutes only words. Four registers of them take as long as memory does.
    if (count > 8) return nullptr;
    Value *const low = b.CreateShl(b.CreateZExt(lanes, values->getType()), 1);
    Value *const pairs = b.CreateOr(low, b.CreateShl(b.CreateOr(low, 1), 32));
    Type *const words = FixedVectorType::get(b.getInt32Ty(), 2 * count);
    return b.CreateBitCast(
        permute(b, b.CreateBitCast(values, words), b.CreateBitCast(pairs, words), cpu),
        values->getType());
  }
  lanes = b.CreateZExt(lanes, values->getType());
  const unsigned in_register = register_bits / bits;
  SmallVector<Value *> parts;
  for (unsigned first = 0; first < count; first += in_register)
    parts.push_back(look_up(b, values, slice(b, lanes, first, in_register)));
  return parts.size() == 1 ? parts.front() : concatenateVectors(b, parts);
}

} // namespace sheaf::targets::cpu
