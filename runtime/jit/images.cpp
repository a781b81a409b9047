#include "runtime/jit/images.hpp"

#include "runtime/backends/interface/error.hpp"
#include "runtime/backends/interface/formats.hpp"
#include "runtime/jit/program.hpp"
#include "support/cache/cache.hpp"
#include "support/system/file.hpp"

#include <sheaf/abi/spirv.hpp>

#include <algorithm>
#include <chrono>
#include <span>

namespace sheaf::jit {
namespace {

namespace wire = abi::lowering;
using abi::image_format;
using backend::error;
using backend::failure;

/// What `-fsycl-targets=nvptx64-nvidia-cuda` compiles for.
constexpr std::uint32_t default_cuda_architecture = 75;

std::string bytes_of(const abi::kernel_image &image) {
  backend::require_image_size(image.size);
  return {static_cast<const char *>(image.data), image.size};
}

const char *name_of(image_format format) {
  return format == image_format::cpu ? "cpu" : format == image_format::ptx ? "ptx" : "spirv";
}

std::string how_to_avoid(const abi::kernel_descriptor &kernel, const image_request &wanted) {
  const std::string target = std::to_string(wanted.target);
  if (wanted.format == image_format::cpu) return "-fsheaf-cpu-levels=" + target;
  if (wanted.format != image_format::ptx) return "-fsycl-targets=spir64";
  return find_image(kernel, image_format::ptx) || wanted.target < default_cuda_architecture
             ? "-fsycl-targets=nvidia_gpu_sm_" + target
             : "-fsycl-targets=nvptx64-nvidia-cuda";
}

/// Changes when the file does. Empty if there is no such file.
std::string stamp_of(const std::string &path) {
  const std::optional<file_facts> facts = facts_of(path);
  if (!facts) return "";
  return std::to_string(facts->bytes) + ' ' +
         std::to_string(facts->changed.time_since_epoch() / std::chrono::seconds(1));
}

/// An entry holds the image, and then the path and stamp of each library that shaped it: only the
/// lowering program knows which libraries those are. A library that has gone does not make the
/// entry stale.
bool is_current(const wire::fields &entry) {
  for (std::size_t at = 1; at + 1 < entry.size(); at += 2)
    if (const std::string stamp = stamp_of(entry[at]); !stamp.empty() && stamp != entry[at + 1])
      return false;
  return !entry.empty();
}

wire::fields make_entry(const abi::kernel_image &neutral, const image_request &wanted) {
  wire::fields request{std::to_string(wire::protocol_version),
                       std::to_string(static_cast<unsigned>(wanted.format)),
                       std::to_string(wanted.target), bytes_of(neutral)};
  request.insert(request.end(), wanted.options.begin(), wanted.options.end());
  wire::fields reply = ask_program(request, wanted.can_wait);
  if (const std::string &outcome = reply[wire::reply_outcome]; outcome != wire::lowered)
    throw error(outcome == wire::not_installed ? failure::kernel_not_supported : failure::build,
                reply[wire::reply_body]);

  wire::fields entry;
  entry.push_back(std::move(reply[wire::reply_body]));
  for (const std::string &path : std::span(reply).subspan(wire::reply_files))
    entry.insert(entry.end(), {path, stamp_of(path)});
  return entry;
}

cache::cache_key key_of(const abi::kernel_image &neutral, const image_request &wanted) {
  cache::cache_key key(name_of(wanted.format));
  key.add(wire::protocol_version).add(program_identity());
  key.add(cache::digest{neutral.hash[0], neutral.hash[1]}).add(neutral.size).add(wanted.target);
  key.add(wire::pack(wanted.options));
  if (wanted.format == image_format::ptx)
    for (const std::string &variable : settings::current().lowering_environment)
      if (variable.starts_with("CUDA_")) key.add(variable);
  return key;
}

std::string lowered_bytes(const abi::kernel_descriptor &kernel, const image_request &wanted) {
  const abi::kernel_image *neutral = find_image(kernel, image_format::neutral);
  if (!neutral) throw error(failure::kernel_not_supported, "it holds no neutral IR");

  wire::fields entry;
  cache::load_or_build(
      key_of(*neutral, wanted),
      [&](std::string_view bytes) { return is_current(entry = wire::unpack(bytes)); },
      [&] {
        const auto start = std::chrono::steady_clock::now();
        entry = make_entry(*neutral, wanted);
        const auto taken = std::chrono::steady_clock::now() - start;
        std::string line =
            "lowered in " + std::to_string(taken / std::chrono::milliseconds(1)) + " ms";
        for (const std::string &option : wanted.options) line += ' ' + option;
        log(kernel, wanted, line);
        return wire::pack(entry);
      });
  return std::move(entry.front());
}

bool serves(const abi::kernel_image &own, const image_request &wanted) {
  if (own.format != wanted.format || !wanted.options.empty()) return false;
  return own.format == image_format::ptx ? own.target == wanted.target
                                         : abi::spirv_image_serves(own.target, wanted.target);
}

} // namespace

kernel_copy::kernel_copy(const abi::kernel_descriptor &original, const abi::kernel_image &image)
    : m_name(original.name), m_bytes(bytes_of(image)), m_image(image) {
  m_image.data = m_bytes.data();
  descriptor.name = m_name.c_str();
  descriptor.closure_size = original.closure_size;
  descriptor.images = &m_image;
  descriptor.image_count = 1;
}

const abi::kernel_image *find_image(const abi::kernel_descriptor &kernel, image_format format) {
  const std::span images(kernel.images, kernel.image_count);
  const auto found = std::ranges::find(images, format, &abi::kernel_image::format);
  return found == images.end() ? nullptr : &*found;
}

void log(const abi::kernel_descriptor &kernel, const image_request &wanted,
         const std::string &outcome) {
  const std::string &path = settings::current().lowering_log;
  if (path.empty()) return;
  const file lines(path, file::mode::append);
  lines.write(std::string(name_of(wanted.format)) + ' ' + std::to_string(wanted.target) +
              " kernel '" + kernel.name + "': " + outcome + '\n');
}

image image_for(const abi::kernel_descriptor &kernel, const image_request &wanted) {
  for (const abi::kernel_image &own : std::span(kernel.images, kernel.image_count))
    if (serves(own, wanted)) return {bytes_of(own), {own.hash[0], own.hash[1]}};
  return lower(kernel, wanted);
}

image lower(const abi::kernel_descriptor &kernel, const image_request &wanted) {
  try {
    image made{lowered_bytes(kernel, wanted), {}};
    made.hash = cache::digest_of(made.bytes);
    return made;
  } catch (const error &problem) {
    log(kernel, wanted, problem.what());
    throw error(problem.kind(), "the program has no code for this device, and none can be made: " +
                                    std::string(problem.what()) + "\nCompile with " +
                                    how_to_avoid(kernel, wanted) +
                                    ", which needs no lowering at run time");
  }
}

} // namespace sheaf::jit
