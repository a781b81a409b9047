// The first byte picks a reader, and the rest is its image.
#include "runtime/backends/spirv_common/image.hpp"
#include "runtime/backends/cpu/stored_code.hpp"
#include "runtime/backends/cuda/ptx_image.hpp"
#include "runtime/backends/interface/error.hpp"
#include "tests/fuzz/fuzzer.hpp"

#include <sheaf/abi/lowering.hpp>

namespace {

namespace backend = sheaf::backend;
namespace cuda = sheaf::cuda;
namespace spirv = sheaf::spirv_common;

void read_cpu(std::string_view image) {
  const backend::cpu::stored_code code = backend::cpu::read_stored_code(image);
  require(sheaf::abi::lowering::pack(sheaf::abi::lowering::unpack(image)) == image,
          "fields pack as they were");
  require(code.entry_offset < code.bytes.size(), "the entry is inside the code");
  for (const auto &[offset, symbol] : code.fixups)
    require(offset < code.bytes.size() && code.bytes.size() - offset >= sizeof(void *),
            "a fixup is inside the code");
}

/// Spares the fuzzer from guessing lengths.
std::string packed_lines(std::string_view text) {
  std::string packed;
  while (!text.empty()) sheaf::abi::lowering::append_field(packed, take_until(text, '\n'));
  return packed;
}

void read_ptx(std::string_view image) {
  constexpr std::size_t closure_size = 24;
  const cuda::ptx_image read(image, closure_size, 90);
  for (const sheaf::abi::kernel_input &stride : read.strides)
    require(std::size_t{stride.offset} + stride.bytes <= closure_size,
            "a stride is inside the closure");
  std::size_t length = read.narrow.size();
  for (const auto &[start, replaced] : read.slots) length = length + 2 - replaced;
  const std::vector<std::uint64_t> values(read.strides.size(), 16);
  require(read.with_strides(values).narrow.size() == length, "each slot is inside the module");
}

} // namespace

void fuzz(std::string_view input) try {
  switch (take_byte(input) % 5) {
  case 0: return read_cpu(input);
  case 1: return read_cpu(packed_lines(input));
  case 2: return read_ptx(input);
  case 3: return read_ptx(sheaf::abi::ptx_header + ("2 0 0 " + std::string(input)));
  default: require(!spirv::image(input, 24).module.empty(), "the image has a module");
  }
} catch (const backend::error &refusal) {
  require(*refusal.what() != '\0', "a refusal says why");
}
