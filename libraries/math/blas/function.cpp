#include "libraries/math/blas/function.hpp"

#include "libraries/math/blas/cublas.hpp"
#include "libraries/math/blas/elements.hpp"
#include "libraries/math/blas/host_library.hpp"

#include <cctype>

namespace sheaf::math::blas {

const function &function::of(op routine) {
#define SHEAF_PATTERN(name) {"%" #name},
  static constinit const function all[] = {SHEAF_BLAS_ROUTINES(SHEAF_PATTERN)};
#undef SHEAF_PATTERN
  return all[static_cast<std::size_t>(routine)];
}

const char *name_of(op routine) { return function::of(routine).pattern + 1; }

std::string function::stem(element type) const {
  const auto letter = [](element of) { return "sdcz"[static_cast<std::size_t>(of)]; };
  std::string name;
  for (const char each : std::string_view(pattern))
    if (each != '#')
      name += each == '%' ? letter(type) : each;
    else if (is_complex(type))
      name += letter(real_type(type));
  return name;
}

void *function::in_cblas(element type) const {
  std::atomic<void *> &known = m_cblas.at(static_cast<std::size_t>(type));
  if (void *const address = known.load()) return address;
  // Complex products come back through a pointer, from functions with this ending.
  const std::string name = "cblas_" + stem(type);
  auto *found = host_blas().find<void()>((name + "_sub").c_str());
  return known = reinterpret_cast<void *>(found ? found : host_blas().require<void()>(name));
}

void *function::in_cublas(element type, bool counts_in_64_bits) const {
  std::atomic<void *> &known =
      (counts_in_64_bits ? m_cublas_64 : m_cublas).at(static_cast<std::size_t>(type));
  if (void *const address = known.load()) return address;
  std::string name = stem(type);
  name = "cublas" + (static_cast<char>(std::toupper(name[0])) + name.substr(1));
  // Where there is a second version, the plain name is that of the first, which takes no handle.
  if (cublas::library().find<void()>((name + "_v2").c_str())) name += "_v2";
  if (counts_in_64_bits) name += "_64";
  return known = reinterpret_cast<void *>(cublas::library().require<void()>(name));
}

} // namespace sheaf::math::blas
