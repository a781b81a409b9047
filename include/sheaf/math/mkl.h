// What SYCL programs use of oneMKL's C interface on the host. docs/math/building.md lists it.
#pragma once

#include <mkl_cblas.h>
#include <mkl_dfti.h>
#include <mkl_lapacke.h>
#include <mkl_service.h>
#include <mkl_types.h>
#include <mkl_version.h>
