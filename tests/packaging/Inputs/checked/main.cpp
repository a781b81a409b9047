int *start_kernel();

int main() { return *start_kernel() == 1 ? 1 : 0; }
