#pragma once

#include <syclcompat/detail/bits.hpp>
#include <syclcompat/detail/comparisons.hpp>
#include <syclcompat/detail/extended_integers.hpp>
#include <syclcompat/detail/numbers.hpp>
#include <syclcompat/detail/packed_vectors.hpp>
