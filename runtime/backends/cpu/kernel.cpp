#include "runtime/backends/cpu/kernel.hpp"

#include "runtime/backends/cpu/lowered_image.hpp"
#include "runtime/backends/cpu/pool.hpp"
#include "support/settings.hpp"

namespace sheaf::backend::cpu {
namespace {

/// A smaller launch is not worth lowering its kernel again.
constexpr std::uint64_t least_items_for_narrow_form = 1024;

const abi::cpu_image *best_image(const abi::kernel_descriptor &source, unsigned level,
                                 std::uint32_t unwanted_flags) {
  const abi::cpu_image *best = nullptr;
  unsigned best_level = 0;
  for (const abi::kernel_image &candidate : std::span(source.images, source.image_count)) {
    if (candidate.format != abi::image_format::cpu) continue;
    const auto *const image = static_cast<const abi::cpu_image *>(candidate.data);
    if (candidate.target > level || candidate.target <= best_level ||
        (image->flags & unwanted_flags) != 0)
      continue;
    best = image;
    best_level = candidate.target;
  }
  return best;
}

const abi::cpu_image *image_of(const abi::kernel_descriptor &source, unsigned level,
                               abi::image_format format = abi::image_format::cpu) {
  for (const abi::kernel_image &each : std::span(source.images, source.image_count))
    if (each.format == format && each.target == level)
      return static_cast<const abi::cpu_image *>(each.data);
  return nullptr;
}

/// Null if lowering fails, and the program's own image will do.
const abi::cpu_image *try_to_lower(const abi::kernel_descriptor &source, unsigned level) {
  try {
    return &lowered_image(source, level);
  } catch (const error &) {
    return nullptr;
  }
}

} // namespace

bool has_int_ids(const abi::launch_geometry &shape) {
  constexpr std::uint64_t int_limit = std::uint64_t{1} << 31;
  for (int axis = 0; axis < 3; ++axis)
    if (shape.global_size[axis] + shape.global_offset[axis] >= int_limit) return false;
  return true;
}

cpu_kernel::cpu_kernel(const abi::kernel_descriptor &source, unsigned level,
                       std::uint64_t memory_bytes)
    : memory_bytes(memory_bytes), own_stack_bytes(stack_for_private_memory(source.private_bytes)),
      m_level(level), m_best(best_image(source, level, 0)),
      m_best_for_any_size(best_image(source, level, abi::cpu_needs_int_ids)) {
  if (!m_best_for_any_size)
    throw error(failure::kernel_not_supported, "the program holds no code for this processor");
  // Code that is lowered at run time has neither variables nor counters for coverage.
  const bool is_debugged = (m_best->flags & abi::cpu_for_debugger) != 0;
  const abi::cpu_image *const lowered =
      is_debugged || image_of(source, level) ? nullptr : try_to_lower(source, level);
  if (lowered) {
    m_best = lowered;
    if ((lowered->flags & abi::cpu_needs_int_ids) == 0) m_best_for_any_size = lowered;
  }
  descriptor = &source;
  max_group_size = abi::cpu_max_group_size;
  preferred_group_multiple = m_best->lanes;
  // Only fused products round alike in every variant.
  if (!is_debugged && level >= first_vector_level && (lowered || image_of(source, level)))
    allow_variants({});
}

cpu_kernel::cpu_kernel(const cpu_kernel &general, const abi::cpu_image *embedded,
                       const std::vector<std::string> &options)
    : kernel(general), memory_bytes(general.memory_bytes), own_stack_bytes(general.own_stack_bytes),
      m_level(general.m_level),
      m_best(embedded ? embedded : &lowered_image(*descriptor, m_level, options)),
      m_best_for_any_size(m_best) {
  preferred_group_multiple = m_best->lanes;
  allow_variants(options);
}

void cpu_kernel::allow_variants(std::vector<std::string> options) {
  const std::uint32_t release = m_best->flags >> abi::cpu_release_shift;
  if (release != 0) options.push_back(abi::cpu_release_option + ('=' + std::to_string(release)));
  jit::image_request general{abi::image_format::cpu, m_level, std::move(options)};
  if ((m_best->flags & abi::cpu_width_flags) != 0 &&
      settings::current().specialise != settings::specialising::off)
    widths.emplace(*m_best, general);
  // A variant starts with the choice between scalar and vector code, which may have been the
  // user's.
  std::vector<std::string> form{m_best->lanes > 1 ? "vectorize=always" : "vectorize=never"};
  if (const unsigned rows = abi::cpu_variant_rows(*m_best); rows > 1)
    form.push_back(stack_option(rows));
  general.options.insert(general.options.begin(), form.begin(), form.end());
  variants.emplace(*descriptor, std::move(general),
                   [name = std::string(descriptor->name), own = *m_best, form,
                    release](const jit::image &made, jit::image_request request) {
                     const abi::cpu_image image = load_image(made.bytes, name);
                     if (release != 0 && image.lanes == 1)
                       throw error(failure::build, "a scalar variant would round otherwise");
                     for (const std::string &word : form) std::erase(request.options, word);
                     return std::make_shared<width_choice>(own, image, std::move(request));
                   });
}

const cpu_kernel &cpu_kernel::suited_to(const abi::launch_geometry &shape) const {
  const auto &size = shape.global_size;
  const bool follows_range = (m_best->flags & abi::cpu_follows_range_rows) != 0;
  if ((follows_range ? size[0] : shape.local_size[0]) > abi::cpu_longest_narrow_row ||
      (!follows_range && (m_best->flags & abi::cpu_follows_group_rows) == 0))
    return *this;

  const std::uint64_t items = size[0] * size[1] * size[2];
  const bool has_groups = descriptor->kind == abi::kernel_kind::nd_range;
  const auto &rows = has_groups ? shape.local_size : size;
  const bool is_single = rows[1] == 1 && (!has_groups || rows[2] == 1);
  const bool must_stay = (m_best->flags & (abi::cpu_checked | abi::cpu_for_debugger)) != 0;
  if (must_stay || items < least_items_for_narrow_form || items > INT32_MAX ||
      !has_int_ids(shape) || (has_groups && follows_range && is_single))
    return *this;

  narrow_form &form = m_narrow_forms[rows[0] - 1][is_single];
  std::call_once(form.is_tried, [&] {
    std::vector<std::string> options{abi::cpu_row_option + ("=" + std::to_string(rows[0]))};
    if (is_single) options.push_back(abi::cpu_single_row_option + std::string("=1"));
    const abi::cpu_image *const embedded =
        rows[0] == 1 ? image_of(*descriptor, m_level, abi::image_format::cpu_column) : nullptr;
    try {
      form.code.reset(new cpu_kernel(*this, embedded, options));
    } catch (const error &) { // NOLINT(bugprone-empty-catch): the general code serves any launch
    }
  });
  return form.code ? *form.code : *this;
}

const abi::cpu_image &cpu_kernel::image_for(const abi::launch_geometry &shape) const {
  return has_int_ids(shape) ? *m_best : *m_best_for_any_size;
}

} // namespace sheaf::backend::cpu
