# Network clients. Whatever picks the host is the sink; bodies and headers are not, and a response holds nothing of them.
version: 1
sinks:
  - {rule: network, function: "::curl_easy_setopt", args: 2, when: {arg: 1, is: [CURLOPT_URL, 10002, CURLOPT_PROXY, 10004,
      CURLOPT_PRE_PROXY, CURLOPT_CONNECT_TO, CURLOPT_RESOLVE, CURLOPT_DOH_URL, CURLOPT_UNIX_SOCKET_PATH]}}
  - {rule: path, function: "::curl_easy_setopt", args: 2,
     when: {arg: 1, is: [CURLOPT_COOKIEFILE, CURLOPT_COOKIEJAR, CURLOPT_NETRC_FILE]}}
  - {rule: path, function: "::curl_mime_filedata", args: 1}
  - {rule: network, function: "::curl_url_set", args: 2, when: {arg: 1, is: [CURLUPART_URL, CURLUPART_HOST]}}
  - {rule: network, args: 0, in: httplib::Client httplib::ClientImpl httplib::SSLClient, function: constructor set_proxy}
  - {rule: path, args: 1, function: httplib::Server::set_mount_point}
  - {rule: path, args: 0, function: httplib::Response::set_file_content cpr::File::File}
  - {rule: network, args: 0, function: cpr::Session::SetUrl cpr::Session::SetOption@cpr::Url cpr::Session::SetProxies}
  - {rule: network, args: 0, in: asio::ip::basic_resolver, function: resolve async_resolve}
  - {rule: network, args: 1, in: asio::ip::basic_resolver, function: "resolve@asio::ip::tcp,* async_resolve@asio::ip::tcp,*"}
  - {rule: network, args: 0, in: Poco::Net::HTTPClientSession Poco::Net::HTTPSClientSession, function: constructor setHost}
  - {rule: network, args: 3, function: "::uv_getaddrinfo"}

sources:
  - {process: true, what: input, type: httplib::Request}

models:
  - in: "::"
    functions:
      curl_easy_setopt: escape(a2)
      curl_easy_setopt@_,_,c_string: nothing
      curl_easy_perform curl_multi_perform curl_multi_wait curl_multi_poll: wait()
      curl_easy_escape curl_easy_unescape: return new(mix(a1))
      curl_easy_getinfo curl_easy_cleanup curl_free curl_mime_data: nothing
  - in: httplib::Client httplib::ClientImpl httplib::SSLClient
    functions:
      # Any of the later arguments may be what receives the body.
      ? Get Post Put Patch Delete
      : call(a1, unknown); call(a2, unknown); call(a3, unknown); call(a4, unknown); call(a5, unknown)
      send: escape(a0); wait()
      "*": nothing
  - in: cpr
    functions:
      ? Get Post Put Patch Delete Head Options GetAsync PostAsync PutAsync PatchAsync DeleteAsync HeadAsync Download
        DownloadAsync GetCallback PostCallback
      : sink(network, either(a0.url, a1.url, a2.url, a3.url, a4.url)); call(a0, unknown); wait()
  - in: cpr::Url
    functions:
      constructor operator=: this = chars(a0..); this.url = text(this); return this
      operator+: result = text(this, a0); result.url = text(this, a0)
      operator+=: this += a0; this.url = text(this)
      str operator_cast: return text(this)
  - in: cpr::WriteCallback
    functions:
      constructor: later(a0, unknown)
  - in: cpr::Session
    functions:
      "*": wait()
  - in: Poco::Net::HTTPClientSession
    functions:
      "*": nothing
  - in: Poco::URI
    functions:
      constructor@_: this = text(a0)
      getHost: return text(this)
      setPath setQuery setRawQuery addQueryParameter: this = text(this, '/', a0..)
