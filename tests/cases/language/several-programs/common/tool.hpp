#pragma once

struct Tool {
  virtual void apply(const char* text) = 0;
};

void add(Tool* tool);
void apply_all(const char* text);
