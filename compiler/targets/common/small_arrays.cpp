#include "compiler/targets/common/small_arrays.hpp"

#include "compiler/targets/common/rewriting.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>
#include <numeric>

using namespace llvm;

namespace sheaf::targets {
namespace {

/// Of all the arrays together, and of the instructions that are added.
constexpr std::uint64_t most_bytes = 256, most_selects = 2000;
/// In arithmetic instructions. A load or store with a variable index may touch many lines.
constexpr double fixed_access_cost = 3, variable_access_cost = 16;
constexpr double trips_of_loop = 8;

/// `fixed + scale * index + ...` bytes into the array.
struct offset {
  SmallMapVector<Value *, APInt, 4> scales;
  APInt fixed;

  /// The distance between the places that the offset can have.
  std::int64_t step() const {
    std::int64_t common = 0;
    for (const auto &[index, scale] : scales) common = std::gcd(common, scale.getSExtValue());
    return common;
  }
};

struct access {
  Instruction *site;
  offset at;
  /// Empty if the offset is fixed.
  SmallVector<std::int64_t, 8> places;
};

class array_plan {
public:
  array_plan(AllocaInst &array, std::int64_t bytes)
      : m_array(array), m_layout(array.getDataLayout()), m_bytes(bytes) {}

  /// False if the array has a use that would keep it in memory.
  bool find_accesses() {
    return follow(m_array,
                  {{}, APInt::getZero(m_layout.getIndexTypeSizeInBits(m_array.getType()))});
  }

  std::size_t selects() const {
    std::size_t count = 0;
    for (const access &each : m_accesses) count += each.places.size();
    return count;
  }

  bool pays(const LoopInfo &loops) const {
    double gain = 0;
    SmallDenseSet<std::pair<Value *, BasicBlock *>> compared;
    for (const auto &[site, at, places] : m_accesses) {
      const double runs = std::pow(trips_of_loop, loops.getLoopDepth(site->getParent()));
      if (places.empty()) {
        gain += runs * fixed_access_cost;
        continue;
      }
      const bool compares = compared.insert({at.scales.back().first, site->getParent()}).second;
      const auto words = divideCeil(m_layout.getTypeStoreSize(getLoadStoreType(site)), 4);
      gain +=
          runs * (variable_access_cost - static_cast<double>(places.size() * (words + compares)));
    }
    return gain >= 0;
  }

  void rewrite() const {
    for (const access &each : m_accesses)
      if (!each.places.empty()) rewrite(each);
  }

private:
  bool follow(Instruction &address, const offset &at) {
    for (User *const user : address.users()) {
      auto &site = *cast<Instruction>(user);
      if (auto *const step = dyn_cast<GetElementPtrInst>(&site)) {
        offset further = at;
        if (!step->collectOffset(m_layout, at.fixed.getBitWidth(), further.scales, further.fixed) ||
            !follow(*step, further))
          return false;
      } else if (const auto *const bulk = dyn_cast<MemIntrinsic>(&site)) {
        if (!at.scales.empty() || !isa<ConstantInt>(bulk->getLength()) || bulk->isVolatile())
          return false;
      } else if (!isa<LifetimeIntrinsic>(site) && !add_access(site, address, at)) {
        return false;
      }
    }
    return true;
  }

  bool add_access(Instruction &site, const Value &address, const offset &at) {
    if (getLoadStorePointerOperand(&site) != &address || site.isVolatile() || site.isAtomic() ||
        (isa<StoreInst>(site) && site.getOperand(0) == &address))
      return false;
    access &added = m_accesses.emplace_back(&site, at);
    const std::int64_t step = at.step();
    if (step == 0) return at.scales.empty();
    Type *const type = getLoadStoreType(&site);
    const auto size = static_cast<std::int64_t>(m_layout.getTypeStoreSize(type).getFixedValue());
    if (!type->isSingleValueType() || step < size) return false;
    for (std::int64_t place = mod(at.fixed.getSExtValue(), step); place + size <= m_bytes;
         place += step)
      added.places.push_back(place);
    return !added.places.empty();
  }

  void rewrite(const access &variable) const {
    const auto &[site, at, places] = variable;
    IRBuilder<> build(site);
    // The array is short, so 32 bits tell its places apart.
    Value *steps = build.getInt32(0);
    for (const auto &[index, scale] : at.scales)
      steps = build.CreateAdd(
          steps, build.CreateMul(
                     build.CreateSExtOrTrunc(index, build.getInt32Ty()),
                     ConstantInt::getSigned(build.getInt32Ty(), scale.getSExtValue() / at.step())));
    Type *const type = getLoadStoreType(site);
    Value *loaded = nullptr;
    for (const std::int64_t place : places) {
      Value *const is_here = build.CreateICmpEQ(
          steps, ConstantInt::getSigned(build.getInt32Ty(),
                                        (place - at.fixed.getSExtValue()) / at.step()));
      Value *const address = build.CreateConstInBoundsGEP1_64(build.getInt8Ty(), &m_array, place);
      const Align alignment = commonAlignment(m_array.getAlign(), place);
      Value *const element = build.CreateAlignedLoad(type, address, alignment);
      if (isa<StoreInst>(site))
        build.CreateAlignedStore(build.CreateSelect(is_here, site->getOperand(0), element), address,
                                 alignment);
      else
        loaded = loaded ? build.CreateSelect(is_here, element, loaded) : element;
    }
    Value *const old_address = getLoadStorePointerOperand(site);
    replace(*site, loaded);
    drop_unused_steps(old_address);
  }

  static void drop_unused_steps(Value *address) {
    while (isa<GetElementPtrInst>(address) && address->use_empty()) {
      auto *const step = cast<GetElementPtrInst>(address);
      address = step->getPointerOperand();
      step->eraseFromParent();
    }
  }

  AllocaInst &m_array;
  const DataLayout &m_layout;
  const std::int64_t m_bytes;
  std::vector<access> m_accesses;
};

} // namespace

bool select_from_small_arrays(Function &code) {
  const SmallVector<AllocaInst *> arrays = instructions_of<AllocaInst>(code);
  if (arrays.empty()) return false;
  const LoopInfo loops{DominatorTree(code)};
  std::uint64_t bytes = 0, selects = 0;
  for (AllocaInst *const array : arrays) {
    const std::optional<TypeSize> size = array->getAllocationSize(code.getDataLayout());
    if (!size || bytes + size->getFixedValue() > most_bytes) continue;
    array_plan plan(*array, static_cast<std::int64_t>(size->getFixedValue()));
    if (!plan.find_accesses() || plan.selects() == 0 || selects + plan.selects() > most_selects ||
        !plan.pays(loops))
      continue;
    bytes += size->getFixedValue();
    selects += plan.selects();
    plan.rewrite();
  }
  return selects != 0;
}

} // namespace sheaf::targets
