// sycl::stream: output from kernels, which appears before their commands complete.
#pragma once

#include <sycl/detail/atomic_operations.hpp>
#include <sycl/detail/buffer_access.hpp>
#include <sycl/detail/elementwise.hpp>
#include <sycl/detail/stream_record.hpp>
#include <sycl/nd_item.hpp>

namespace sycl {

enum class stream_manipulator {
  flush,
  dec,
  hex,
  oct,
  noshowbase,
  showbase,
  noshowpos,
  showpos,
  endl,
  fixed,
  scientific,
  hexfloat,
  defaultfloat
};

inline constexpr auto flush = stream_manipulator::flush;
inline constexpr auto dec = stream_manipulator::dec;
inline constexpr auto hex = stream_manipulator::hex;
inline constexpr auto oct = stream_manipulator::oct;
inline constexpr auto noshowbase = stream_manipulator::noshowbase;
inline constexpr auto showbase = stream_manipulator::showbase;
inline constexpr auto noshowpos = stream_manipulator::noshowpos;
inline constexpr auto showpos = stream_manipulator::showpos;
inline constexpr auto endl = stream_manipulator::endl;
inline constexpr auto fixed = stream_manipulator::fixed;
inline constexpr auto scientific = stream_manipulator::scientific;
inline constexpr auto hexfloat = stream_manipulator::hexfloat;
inline constexpr auto defaultfloat = stream_manipulator::defaultfloat;

namespace detail {

struct stream_precision {
  int digits;
};
struct stream_width {
  int characters;
};

/// A work-item's settings for the stream that it used last.
struct stream_state {
  const stream_log *log;
  stream_format format;

  static stream_state &own() noexcept {
    static_assert(sizeof(stream_state) <= sheaf::abi::item_state_bytes);
    return *static_cast<stream_state *>(__sheaf_item_state());
  }
};

/// A temporary, whose destruction marks the end of the statement.
struct width_in_statement {
  width_in_statement(stream_width given) noexcept : characters(given.characters) {}
  ~width_in_statement() {
    if (sheaf::on_device()) stream_state::own().format.width = 0;
  }
  int characters;
};

} // namespace detail

constexpr detail::stream_precision setprecision(int precision) noexcept { return {precision}; }
constexpr detail::stream_width setw(int width) noexcept { return {width}; }

class SHEAF_EXPORT stream {
  template <class T>
  static constexpr bool is_number = std::is_arithmetic_v<T> || detail::is_narrow_float_v<T> ||
                                    (std::is_enum_v<T> && std::is_convertible_v<T, long long>);

public:
  stream(std::size_t total_bytes, std::size_t work_item_bytes, handler &group,
         const property_list &properties = {});
  stream(const stream &other) noexcept
      : m_log(other.m_log), m_capacity(other.m_capacity), m_identity(other.m_identity),
        m_total_bytes(other.m_total_bytes), m_work_item_bytes(other.m_work_item_bytes) {
    // A command that holds another group's stream is refused.
    if (!sheaf::on_device()) detail::bind_copied_accessor(m_identity);
  }
  stream &operator=(const stream &) = default;

  std::size_t size() const noexcept { return m_total_bytes; }
  std::size_t get_size() const noexcept { return m_total_bytes; }
  std::size_t get_work_item_buffer_size() const noexcept { return m_work_item_bytes; }
  std::size_t get_max_statement_size() const noexcept { return m_work_item_bytes; }

  template <class Property> bool has_property() const noexcept { return false; }
  template <class Property> Property get_property() const {
    return property_list().get_property<Property>();
  }

  friend bool operator==(const stream &a, const stream &b) noexcept {
    return a.m_identity == b.m_identity;
  }
  friend bool operator!=(const stream &a, const stream &b) noexcept { return !(a == b); }

  template <class T, std::enable_if_t<is_number<T>, int> = 0>
  friend const stream &operator<<(const stream &out, const T &value) {
    using kind = detail::stream_value;
    static_assert(sizeof(T) <= 8, "a stream takes no number wider than 64 bits");
    if constexpr (std::is_same_v<T, bool>)
      out << (value ? "true" : "false");
    else if constexpr (std::is_same_v<T, char>)
      out.put(kind::text, static_cast<unsigned char>(value));
    else if constexpr (std::is_same_v<T, double>)
      out.put(kind::float64, sycl::bit_cast<std::uint64_t>(value));
    else if constexpr (std::is_same_v<T, float> || detail::is_narrow_float_v<T>)
      out.put(kind::float32, sycl::bit_cast<std::uint32_t>(static_cast<float>(value)));
    else
      out.put(std::is_signed_v<decltype(+value)> ? kind::signed_integer : kind::unsigned_integer,
              static_cast<std::uint64_t>(+value));
    return out;
  }

  friend const stream &operator<<(const stream &out, const char *text) {
    int length = 0;
    while (text[length] != 0) ++length;
    // The first piece takes the padding for all.
    int width = out.format().width - (length > 8 ? length - 8 : 0);
    for (int at = 0; at < length || width > 0; at += 8, width = 0) {
      std::uint64_t piece = 0;
      for (int i = 0; i < 8 && at + i < length; ++i)
        piece |= std::uint64_t{static_cast<unsigned char>(text[at + i])} << 8 * i;
      out.put(detail::stream_value::text, piece, width);
    }
    return out;
  }

  template <class T> friend const stream &operator<<(const stream &out, const T *address) {
    out.put(detail::stream_value::address, reinterpret_cast<std::uintptr_t>(address));
    return out;
  }
  template <class T, access::address_space Space, access::decorated Form>
  friend const stream &operator<<(const stream &out, const multi_ptr<T, Space, Form> &address) {
    return out << static_cast<const void *>(address.get());
  }

  template <class T, std::enable_if_t<detail::is_vector_v<T>, long> = 0>
  friend const stream &operator<<(const stream &out, const T &vector) {
    out.put_list(vector, detail::shape<T>::size);
    return out;
  }
  template <class Self, int D>
  friend const stream &operator<<(const stream &out, const detail::index_array<Self, D> &index) {
    out.put_mark('{');
    out.put_list(index, D);
    out.put_mark('}');
    return out;
  }
  template <int D> friend const stream &operator<<(const stream &out, const nd_range<D> &shape) {
    return out << "nd_range(global_range: " << shape.get_global_range()
               << ", local_range: " << shape.get_local_range() << ", offset: " << shape.get_offset()
               << ')';
  }
  template <int D, bool WithOffset>
  friend const stream &operator<<(const stream &out, const item<D, WithOffset> &own) {
    out << "item(range: " << own.get_range() << ", id: " << own.get_id();
    if constexpr (WithOffset) out << ", offset: " << own.get_offset();
    return out << ')';
  }
  template <int D> friend const stream &operator<<(const stream &out, const nd_item<D> &own) {
    return out << "nd_item(global_id: " << own.get_global_id()
               << ", local_id: " << own.get_local_id() << ')';
  }
  template <int D> friend const stream &operator<<(const stream &out, const group<D> &own) {
    return out << "group(id: " << own.get_group_id() << ", global_range: " << own.get_global_range()
               << ", local_range: " << own.get_local_range()
               << ", group_range: " << own.get_group_range() << ')';
  }
  template <int D> friend const stream &operator<<(const stream &out, const h_item<D> &own) {
    return out << "h_item(\n  global " << own.get_global() << "\n  logical local "
               << own.get_logical_local() << "\n  physical local " << own.get_physical_local()
               << "\n)";
  }

  friend const stream &operator<<(const stream &out, stream_manipulator change) {
    using detail::stream_base, detail::stream_notation;
    detail::stream_format &format = out.format();
    switch (change) {
    case endl: out.put_mark('\n'); [[fallthrough]];
    case flush: format.follows_flush = 1; break;
    case dec: format.base = stream_base::decimal; break;
    case hex: format.base = stream_base::hexadecimal; break;
    case oct: format.base = stream_base::octal; break;
    case noshowbase:
    case showbase: format.shows_base = change == showbase; break;
    case noshowpos:
    case showpos: format.shows_plus = change == showpos; break;
    case fixed: format.notation = stream_notation::fixed; break;
    case scientific: format.notation = stream_notation::scientific; break;
    case hexfloat: format.notation = stream_notation::hexadecimal; break;
    case defaultfloat: format.notation = stream_notation::general; break;
    }
    return out;
  }
  friend const stream &operator<<(const stream &out, detail::stream_precision given) {
    out.format().precision_plus_one = given.digits < 0 ? 0 : limited(given.digits) + 1;
    return out;
  }
  friend const stream &operator<<(const stream &out, const detail::width_in_statement &given) {
    out.format().width = limited(given.characters);
    return out;
  }

private:
  friend std::hash<stream>;

  static std::uint32_t limited(int digits) noexcept {
    constexpr int most = detail::stream_format::most_digits;
    return digits < 0 ? 0 : digits < most ? digits : most;
  }

  detail::stream_format &format() const {
    if (!sheaf::on_device())
      detail::throw_error(errc::invalid, "only a kernel can write to a sycl::stream");
    detail::stream_state &state = detail::stream_state::own();
    if (state.log != m_log) state = {m_log, {}};
    return state.format;
  }

  void put(detail::stream_value kind, std::uint64_t bits, int width) const {
    detail::stream_format &current = format();
    const std::uint64_t work_item =
        detail::linear_index(detail::global_id<3>(), detail::global_size<3>());
    detail::stream_record record{static_cast<std::uint32_t>(work_item), current, bits};
    record.format.kind = kind;
    record.format.width = limited(width);
    current.follows_flush = 0;

    // Looking first keeps the count from wrapping round.
    constexpr auto order = memory_order::relaxed;
    if (detail::load_atomically(&m_log->count, order, memory_scope::device) > m_capacity) return;
    const std::uint32_t slot = detail::update_on_device<detail::atomic_op::add>(
        &m_log->count, 1U, order, memory_scope::device);
    if (slot < m_capacity) reinterpret_cast<detail::stream_record *>(m_log + 1)[slot] = record;
  }
  void put(detail::stream_value kind, std::uint64_t bits) const { put(kind, bits, format().width); }
  /// Punctuation is never padded.
  void put_mark(char first, char second = 0) const {
    put(detail::stream_value::text, first | second << 8, 0);
  }
  template <class List> void put_list(const List &list, int count) const {
    for (int i = 0; i < count; ++i) {
      if (i != 0) put_mark(',', ' ');
      *this << list[i];
    }
  }

  detail::stream_log *m_log;
  std::uint32_t m_capacity;
  detail::accessor_identity m_identity;
  std::size_t m_total_bytes;
  std::size_t m_work_item_bytes;
};

} // namespace sycl

template <> struct std::hash<sycl::stream> {
  std::size_t operator()(const sycl::stream &subject) const noexcept { return subject.m_identity; }
};
