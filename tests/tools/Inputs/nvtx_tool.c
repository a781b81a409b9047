/* A profiler's NVTX library, which prints the ranges that it is given. */
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef void (*function)(void);
struct callbacks {
  size_t size;
  int (*table_of)(int module, function ***table, unsigned *size);
};
struct attributes {
  uint16_t version, size;
  uint32_t category;
  int32_t color_type;
  uint32_t color;
  int32_t payload_type, reserved;
  uint64_t payload;
  int32_t message_type;
  const char *message;
};

static _Thread_local int depth;

static const char *create_domain(const char *name) { return name; }

static int push(const char *domain, const struct attributes *range) {
  if (range->size == sizeof *range && range->message_type == 1)
    printf("%s %d: %s\n", domain, depth, range->message);
  return depth++;
}

static int pop(const char *domain) { return domain ? --depth : -1; }

int InitializeInjectionNvtx2(const void *(*exported)(uint32_t)) {
  function **table = NULL;
  unsigned size = 0;
  if (!((const struct callbacks *)exported(1))->table_of(5, &table, &size) || size < 13) return 0;
  *table[4] = (function)push;
  *table[5] = (function)pop;
  *table[12] = (function)create_domain;
  return 1;
}
