# ESP-IDF, FreeRTOS and Arduino. Their headers are usually absent, and a field's struct is then `untyped`.
version: 1
sinks:
  - {rule: network, args: 1, in: "::", function: esp_http_client_set_url esp_websocket_client_set_uri esp_mqtt_client_set_uri}
  - {rule: network, args: 0, in: "::", function: esp_tls_conn_new_sync esp_tls_conn_new_async esp_tls_conn_http_new_sync}
  - {rule: shell, args: 0, function: "::esp_console_run"}
  - {rule: network, args: 0, in: HTTPClient WiFiClient WiFiClientSecure NetworkClient NetworkClientSecure WebSocketsClient,
     function: begin beginSSL connect setURL}
  - {rule: network, args: 1, function: "HTTPClient::begin@_,_ HTTPClient::begin@_,_,number,*"}
  - {rule: path, args: 0, in: fs::FS LittleFS SPIFFS SD SD_MMC FFat, function: open remove mkdir rmdir}
  - {rule: path, args: [0, 1], in: fs::FS LittleFS SPIFFS SD SD_MMC FFat, function: rename}

models:
  - in: "::"
    functions:
      esp_http_client_init: >-
        sink(network, either((*a0).'esp_http_client_config_t::url', (*a0).'esp_http_client_config_t::host',
        (*a0).'untyped::url', (*a0).'untyped::host'));
        escape((*a0).'esp_http_client_config_t::user_data', (*a0).'untyped::user_data')
      esp_websocket_client_init: >-
        sink(network, either((*a0).'esp_websocket_client_config_t::uri', (*a0).'esp_websocket_client_config_t::host',
        (*a0).'untyped::uri', (*a0).'untyped::host'))
      esp_https_ota esp_https_ota_begin: >-
        sink(network, either((*(*a0).'esp_https_ota_config_t::http_config').'esp_http_client_config_t::url',
        (*(*a0).'untyped::http_config').'untyped::url', (*a0).'untyped::url'))
      esp_http_client_perform: wait()
      esp_http_client_read esp_http_client_read_response esp_tls_conn_read: "*a1 |= unknown"
      ? esp_http_client_set_url esp_http_client_set_header esp_http_client_set_post_field esp_http_client_write
        esp_http_client_cleanup esp_tls_conn_write heap_caps_free vPortFree ESP_LOGE ESP_LOGW ESP_LOGI ESP_LOGD ESP_LOGV
      : nothing
      heap_caps_malloc heap_caps_calloc pvPortMalloc ps_malloc ps_calloc: return new()
      heap_caps_realloc ps_realloc: return either(a0, new(*a0))

      # A queue holds copies of its items.
      xQueueCreate xQueueCreateStatic xQueueGenericCreate xQueueGenericCreateStatic: return new()
      ? xQueueSend xQueueSendToBack xQueueSendToFront xQueueOverwrite xQueueSendFromISR xQueueGenericSend
        xQueueGenericSendFromISR
      : (*a0)[] |= *a1
      xQueueReceive xQueuePeek xQueueReceiveFromISR: wait(); *a1 |= (*a0)[]
      xTaskCreate xTaskCreatePinnedToCore xTaskCreateStatic xTaskCreateStaticPinnedToCore xTaskCreateWithCaps: later(a0, a3)

      deserializeJson: a0 = mix(a1)
      serializeJson serializeJsonPretty: a1 |= mix(a0)
      serializeJson@_,c_string,* serializeJsonPretty@_,c_string,*: "*a1 = mix(a0)"
  - in: HTTPClient
    functions:
      begin addHeader GET POST PUT PATCH sendRequest getString end: nothing
