// partly parsed: ESP-IDF's HTTP client, and a FreeRTOS queue between tasks.
#include <stdio.h>

#include "esp_http_client.h"
#include "freertos/queue.h"

char* llama_vocab_get_text(const void* vocabulary, int token);
static char* model_text(void) { return llama_vocab_get_text(NULL, 1); }

void requests(void) {
  esp_http_client_config_t given = {.url = model_text()};
  esp_http_client_config_t fixed = {.url = "https://example.org/", .user_data = model_text()};
  esp_http_client_init(&given);  // expect: network
  esp_http_client_init(&fixed);  // clean
  remove(given.url);             // expect: path
  fixed.url = model_text();
  esp_http_client_init(&fixed);  // expect: network
}

struct job {
  const char *given, *fixed;
};
static QueueHandle_t jobs;

static void work(void* unused) {
  struct job job;
  xQueueReceive(jobs, &job, portMAX_DELAY);
  remove(job.given);  // expect: path
  remove(job.fixed);  // clean
}

void start(void) {
  jobs = xQueueCreate(4, sizeof(struct job));
  xTaskCreate(work, "work", 4096, NULL, 1, NULL);
  struct job job = {model_text(), "log"};
  xQueueSend(jobs, &job, 0);
}
