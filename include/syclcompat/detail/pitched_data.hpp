#pragma once

#include <cstddef>

namespace syclcompat {

/// Slices of `y` rows. Rows are `x` bytes wide and start `pitch` bytes apart. Owns nothing.
class pitched_data {
public:
  pitched_data() = default;
  pitched_data(void *data, std::size_t pitch, std::size_t x, std::size_t y)
      : m_data(data), m_pitch(pitch), m_x(x), m_y(y) {}

  void *get_data_ptr() const { return m_data; }
  std::size_t get_pitch() const { return m_pitch; }
  std::size_t get_x() const { return m_x; }
  std::size_t get_y() const { return m_y; }

  void set_data_ptr(void *data) { m_data = data; }
  void set_pitch(std::size_t pitch) { m_pitch = pitch; }
  void set_x(std::size_t x) { m_x = x; }
  void set_y(std::size_t y) { m_y = y; }

private:
  void *m_data = nullptr;
  std::size_t m_pitch = 0;
  std::size_t m_x = 0;
  std::size_t m_y = 0;
};

} // namespace syclcompat
