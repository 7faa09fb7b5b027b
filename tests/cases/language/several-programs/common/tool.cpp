#include "tool.hpp"

static Tool* current;

void add(Tool* tool) { current = tool; }
void apply_all(const char* text) { current->apply(text); }
