// The routines that NVIDIA's cuSPARSE does. Each submits `command`, whose dependencies are those of
// `matrix`.
#pragma once

#include "libraries/math/sparse/equation.hpp"
#include "libraries/math/sparse/handle.hpp"

namespace sheaf::math::sparse {

/// Whether the queue is on an NVIDIA GPU, and the matrix in a form that cuSPARSE takes.
bool suits_cusparse(const matrix_use &matrix);

/// Opens the library. If the program gave no count of entries, it also starts to read that, and
/// adds the command to the routine's dependencies. The result is set once those are complete.
std::shared_ptr<const std::int64_t> prepare_cusparse(matrix_use &matrix);

sycl::event multiply_by_cusparse(call &command, matrix_use &matrix, const dense_arguments &work);
sycl::event solve_by_cusparse(call &command, matrix_use &matrix, const dense_arguments &work);
sycl::event sort_by_cusparse(call &command, matrix_use &matrix, const matrix_arguments &stored);
sycl::event transpose_by_cusparse(call &command, matrix_use &matrix, const matrix_arguments &input,
                                  const matrix_arguments &output);

/// `users` are all the commands that were given the plans.
sycl::event release_plans(sycl::queue &queue, std::shared_ptr<cusparse_plans> plans,
                          const events &users);

} // namespace sheaf::math::sparse
