#include <stdlib.h>

void run_line(const char *line) { system(line); }  // expect: shell
void run_fixed(const char *line) { system(line); }
