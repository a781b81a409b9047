// CUB's block primitives. A work-group holds a tile, with an array of `Count` elements in each
// work-item. In a blocked tile these are neighbours; in a striped one they are a group size apart.
#pragma once

#include <sycl/sycl.hpp>
#include <syclcompat/defs.hpp>
#include <syclcompat/detail/tile_exchange.hpp>
#include <syclcompat/detail/tile_sort.hpp>
#include <syclcompat/detail/tile_transfers.hpp>
#include <syclcompat/math.hpp>
