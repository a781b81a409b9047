"""Writes random SYCL kernels that are free of races and undefined behaviour."""
