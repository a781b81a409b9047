// The simple swizzles, such as xy() and bgra(): every word of two to four letters.
//
// There are hundreds, and each kind of swizzle that a program uses instantiates them all again. So
// each size has its own list, which spares them from being templates with a condition.
#pragma once

namespace sycl::detail {

/// `Self` supplies swizzle<...>().
template <class Self, int Size> struct swizzle_words {};

#ifdef SYCL_SIMPLE_SWIZZLES

#define SHEAF_WORD(word, ...)                                                                      \
  constexpr auto word() { return static_cast<Self *>(this)->template swizzle<__VA_ARGS__>(); }     \
  constexpr auto word() const {                                                                    \
    return static_cast<const Self *>(this)->template swizzle<__VA_ARGS__>();                       \
  }

// A macro cannot expand itself, so each position in a word has its own. SHEAF_IF_n keeps the
// macro that it is given if there are at least n letters.
// clang-format off
#define SHEAF_FOURTH(a, b, c, d, word, ...)                                                        \
  SHEAF_WORD(word, __VA_ARGS__)                                                                    \
  SHEAF_WORD(word##a, __VA_ARGS__, 0)                                                              \
  SHEAF_IF_2(SHEAF_WORD)(word##b, __VA_ARGS__, 1)                                                  \
  SHEAF_IF_3(SHEAF_WORD)(word##c, __VA_ARGS__, 2)                                                  \
  SHEAF_IF_4(SHEAF_WORD)(word##d, __VA_ARGS__, 3)
#define SHEAF_THIRD(a, b, c, d, word, ...)                                                         \
  SHEAF_WORD(word, __VA_ARGS__)                                                                    \
  SHEAF_FOURTH(a, b, c, d, word##a, __VA_ARGS__, 0)                                                \
  SHEAF_IF_2(SHEAF_FOURTH)(a, b, c, d, word##b, __VA_ARGS__, 1)                                    \
  SHEAF_IF_3(SHEAF_FOURTH)(a, b, c, d, word##c, __VA_ARGS__, 2)                                    \
  SHEAF_IF_4(SHEAF_FOURTH)(a, b, c, d, word##d, __VA_ARGS__, 3)
#define SHEAF_SECOND(a, b, c, d, word, index)                                                      \
  SHEAF_THIRD(a, b, c, d, word##a, index, 0)                                                       \
  SHEAF_IF_2(SHEAF_THIRD)(a, b, c, d, word##b, index, 1)                                           \
  SHEAF_IF_3(SHEAF_THIRD)(a, b, c, d, word##c, index, 2)                                           \
  SHEAF_IF_4(SHEAF_THIRD)(a, b, c, d, word##d, index, 3)
#define SHEAF_WORDS(a, b, c, d)                                                                    \
  SHEAF_SECOND(a, b, c, d, a, 0)                                                                   \
  SHEAF_IF_2(SHEAF_SECOND)(a, b, c, d, b, 1)                                                       \
  SHEAF_IF_3(SHEAF_SECOND)(a, b, c, d, c, 2)                                                       \
  SHEAF_IF_4(SHEAF_SECOND)(a, b, c, d, d, 3)
// clang-format on
#define SHEAF_SKIP(...)

#define SHEAF_IF_2(macro) SHEAF_SKIP
#define SHEAF_IF_3(macro) SHEAF_SKIP
#define SHEAF_IF_4(macro) SHEAF_SKIP
template <class Self> struct swizzle_words<Self, 1> {
  SHEAF_WORDS(x, y, z, w)
};

#undef SHEAF_IF_2
#define SHEAF_IF_2(macro) macro
template <class Self> struct swizzle_words<Self, 2> {
  SHEAF_WORDS(x, y, z, w)
};

#undef SHEAF_IF_3
#define SHEAF_IF_3(macro) macro
template <class Self> struct swizzle_words<Self, 3> {
  SHEAF_WORDS(x, y, z, w)
};

#undef SHEAF_IF_4
#define SHEAF_IF_4(macro) macro
template <class Self> struct swizzle_words<Self, 4> {
  SHEAF_WORDS(x, y, z, w)
  SHEAF_WORDS(r, g, b, a)
};

#undef SHEAF_IF_4
#undef SHEAF_IF_3
#undef SHEAF_IF_2
#undef SHEAF_SKIP
#undef SHEAF_WORDS
#undef SHEAF_SECOND
#undef SHEAF_THIRD
#undef SHEAF_FOURTH
#undef SHEAF_WORD

#endif

} // namespace sycl::detail
