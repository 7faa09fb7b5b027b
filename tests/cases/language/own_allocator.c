// Blocks from one arena are separate objects.
#include <stdlib.h>
#include <string.h>

char *llama_vocab_get_text(const void *vocabulary, int token);

struct arena { char bytes[4096]; size_t used; void *spare; };
static struct arena pool;

static void *arena_alloc(struct arena *arena, size_t size) { return arena->bytes + (arena->used += size) - size; }
static void arena_free(struct arena *arena, void *block) { arena->spare = block; }
static void *arena_realloc(struct arena *arena, void *block, size_t size) { return memcpy(arena_alloc(arena, size), block, size); }
static char *copy(const char *text) { return strcpy(arena_alloc(&pool, strlen(text) + 1), text); }

void run(void) {
  char *given = copy(llama_vocab_get_text(NULL, 1)), *fixed = copy("ls");
  system(given);  // expect: shell
  system(arena_realloc(&pool, given, 99));  // expect: shell
  arena_free(&pool, given);
  system(fixed);
  system(arena_realloc(&pool, fixed, 99));
}
