// partly parsed: an Arduino sketch is C++ under another ending.
#include <ArduinoJson.h>
#include <stdio.h>
void loop() {
  JsonDocument call;
  deserializeJson(call, Serial);
  const char* path = call["arguments"]["path"];
  remove(path);  // expect: path
  remove("/log");
}
