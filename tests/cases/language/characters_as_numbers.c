// process sources
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

void by_character(FILE* file) {
  char line[64], lowered[64];
  int size = 0, next;
  while ((next = getchar()) != EOF) line[size++] = next;
  system(line);  // expect: shell
  char* end = lowered;
  for (int read = fgetc(file); read != EOF; read = fgetc(file)) *end++ = tolower(read);
  system(lowered);  // expect: shell
}

void only_as_numbers(FILE* file) {
  char line[64];
  snprintf(line, sizeof line, "sleep %d", getc(file));
  system(line);                                      // clean
  system(getchar() == 'y' ? "make all" : "make -n");  // clean
}

int main(void) {
  by_character(stdin);
  only_as_numbers(stdin);
}
