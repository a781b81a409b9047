// Knows nothing of Sheaf. It frees the DLL once, and the second time leaves that to Windows.
#include <stdio.h>
#include <windows.h>

int main(void) {
  for (int round = 0; round < 2; ++round) {
    const HMODULE plugin = LoadLibraryA("plugin.dll");
    if (!plugin) return 1;
    int (*sum)(int) = (int (*)(int))GetProcAddress(plugin, "plugin_sum");
    int (*kernels)(void) = (int (*)(void))GetProcAddress(plugin, "plugin_kernels");
    printf("called %d, with %d kernel\n", sum(900000), kernels());
    if (round == 0) FreeLibrary(plugin);
  }
  return 0;
}
