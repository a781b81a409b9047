// The specification's spmv, spmm and spsv, in terms of the products and solves of Intel's
// interface.
#include "libraries/math/sparse/equation.hpp"
#include "libraries/math/sparse/handle.hpp"

namespace sheaf::math::sparse {
namespace {

scalar scalar_at(const void *given, value_type type, const sycl::queue &queue) {
  if (!given) return {};
  if (sycl::get_pointer_type(given, queue.get_context()) != sycl::usm::alloc::unknown)
    return {{}, given};
  return with_type(type, [&]<class T>(T) { return scalar{*static_cast<const T *>(given)}; });
}

} // namespace

sycl::event advance(sycl::queue &queue, const staged_call &arguments, stage *reached, stage next,
                    const events &dependencies) {
  const auto &[text, op_a, op_x, alpha, given_view, a, x, beta, y, solves] = arguments;
  const routine name{"sparse", text};
  if (!reached || !x || !y) refuse_null(text);
  events unused;
  const shape size = matrix_use(name, queue, a, unused).size();
  const view seen{op_a, given_view.type_view, given_view.uplo_view, given_view.diag_view};
  name.require(alpha && (beta || solves), "alpha or beta is null");
  name.require(!solves || seen.part == matrix_descr::triangular, "the view must be triangular");
  name.require(x->type == y->type, "the dense operands' types differ");

  equation work{text, y->type, a, seen, {}, x->held, {}, y->held, y->columns};
  work.x.op = op_x;
  const grids needed = check(queue, size, work);
  const bool is_turned = op_x != transpose::nontrans;
  name.require((is_turned ? x->columns : x->rows) >= needed.x.rows && y->rows >= needed.y.rows &&
                   (is_turned ? x->rows : x->columns) >= y->columns,
               "a dense operand is too small for the matrix");
  if (static_cast<int>(next) > static_cast<int>(*reached) + 1)
    throw oneapi::mkl::uninitialized(
        name.domain, text, "the descriptor must go through buffer_size and then optimize first");

  if (next == stage::run) {
    work.alpha = scalar_at(alpha, size.type, queue);
    work.beta = scalar_at(beta, size.type, queue);
    return (solves ? solve : multiply)(queue, work, dependencies);
  }
  *reached = std::max(*reached, next);
  if (next == stage::sized) return {};
  return (solves ? prepare_solve : prepare_product)(text, queue, a, seen, dependencies);
}

} // namespace sheaf::math::sparse
