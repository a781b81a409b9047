/* Not valid C++. */
int from_c(void) {
  const int class = 42;
  return class;
}
