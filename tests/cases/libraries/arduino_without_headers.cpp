// partly parsed: Arduino's file systems are objects that no header here declares.
#include <ArduinoJson.h>
#include <HTTPClient.h>
#include <LittleFS.h>

const char* receive();

void handle() {
  JsonDocument call;
  deserializeJson(call, receive());
  const char *given = call["arguments"]["path"], *fixed = call["id"];
  LittleFS.open(given, "r");  // expect: path
  LittleFS.open(fixed, "r");  // clean
  Serial.remove(given);       // clean
  HTTPClient client;
  client.begin(given);  // expect: network
}
