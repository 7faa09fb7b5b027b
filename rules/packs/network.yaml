# HTTP clients. The URL is the sink; bodies, headers and responses are not.
version: 1
sinks:
  - {rule: network, function: "::curl_easy_setopt", args: 2, when: {arg: 1, is: [CURLOPT_URL, 10002, CURLOPT_PROXY, 10004]}}
  - {rule: network, function: "::curl_url_set", args: 2, when: {arg: 1, is: [CURLUPART_URL, CURLUPART_HOST]}}
models:
  - in: "::"
    functions:
      curl_easy_setopt: escape(a2)
      curl_easy_perform: wait()
      curl_easy_escape curl_easy_unescape: return new(mix(a1))
      curl_easy_getinfo curl_easy_cleanup curl_free: nothing
