// What sheaf++ precompiles. As the main file, sycl.hpp would not count as a system header.
#include <sycl/sycl.hpp>
