sheaf_math_sources(sparse cusparse.cpp equation.cpp handle.cpp host_matrix.cpp product.cpp
                   rearrange.cpp row_index.cpp solve.cpp sparse_results.cpp staged.cpp)
sheaf_math_kernels(sparse kernels.cpp)
