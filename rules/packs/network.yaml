# Network clients. Whatever picks the host is the sink; bodies and headers are not, and a response holds nothing of them.
version: 1
sinks:
  - {rule: network, function: "::curl_easy_setopt", args: 2, when: {arg: 1, is: [CURLOPT_URL, 10002, CURLOPT_PROXY, 10004,
      CURLOPT_PRE_PROXY, 10262, CURLOPT_CONNECT_TO, 10243, CURLOPT_RESOLVE, 10203, CURLOPT_DOH_URL, 10279,
      CURLOPT_UNIX_SOCKET_PATH, 10231, CURLOPT_ABSTRACT_UNIX_SOCKET, 10264]}}
  - {rule: path, function: "::curl_easy_setopt", args: 2,
     when: {arg: 1, is: [CURLOPT_COOKIEFILE, 10031, CURLOPT_COOKIEJAR, 10082, CURLOPT_NETRC_FILE, 10118]}}
  - {rule: path, function: "::curl_mime_filedata", args: 1}
  - {rule: network, function: "::curl_url_set", args: 2, when: {arg: 1, is: [CURLUPART_URL, 0, CURLUPART_HOST, 5]}}
  - {rule: network, args: 0, in: httplib::Client httplib::ClientImpl httplib::SSLClient, function: constructor set_proxy}
  - {rule: path, args: 1, function: httplib::Server::set_mount_point}
  - {rule: path, args: 0, function: httplib::Response::set_file_content cpr::File::File}
  - {rule: network, args: 0, function: cpr::Session::SetUrl cpr::Session::SetOption@cpr::Url cpr::Session::SetProxies}
  - {rule: network, args: 0, in: asio::ip::basic_resolver, function: resolve async_resolve}
  - {rule: network, args: 1, in: asio::ip::basic_resolver, function: "resolve@asio::ip::tcp,* async_resolve@asio::ip::tcp,*"}
  - {rule: network, args: 0, in: Poco::Net::HTTPClientSession Poco::Net::HTTPSClientSession, function: constructor setHost}
  - {rule: network, args: 3, function: "::uv_getaddrinfo"}
  - {rule: network, args: 0, function: asio::basic_socket::connect asio::basic_socket::async_connect
      ix::WebSocket::setUrl grpc::CreateChannel grpc::CreateCustomChannel web::http::client::http_client::http_client
      drogon::HttpClient::newHttpClient drogon::WebSocketClient::newWebSocketClient}
  - {rule: network, args: 0, in: ix::HttpClient, function: get head post put patch Delete request createRequest}
  - {rule: network, args: 1, function: "::soup_message_new ::soup_message_new_from_uri"}
  - {rule: network, args: 0, function: "::BIO_new_connect"}
  - {rule: path, args: 0, function: drogon::HttpResponse::newFileResponse crow::response::set_static_file_info_unsafe
      beast::http::basic_file_body::value_type::open}
  # libssh and libssh2 hand a command to the other side's shell.
  - {rule: shell, args: 1, function: "::ssh_channel_request_exec ::libssh2_channel_exec"}
  - {rule: shell, args: 3, function: "::libssh2_channel_process_startup"}
  - {rule: shell, args: 2, function: "::ssh_options_set", when: {arg: 1, is: [SSH_OPTIONS_PROXYCOMMAND, 19]}}
  - {rule: network, args: 2, function: "::ssh_options_set", when: {arg: 1, is: [SSH_OPTIONS_HOST, 0]}}
  - {rule: path, args: 1, in: "::", function: sftp_open sftp_opendir sftp_unlink sftp_mkdir sftp_rmdir libssh2_sftp_open_ex
      libssh2_scp_recv2 libssh2_scp_send64}
  # libgit2
  - {rule: network, args: 1, function: "::git_clone"}
  - {rule: network, args: 2, function: "::git_remote_create_anonymous ::git_remote_set_url"}
  - {rule: network, args: 3, function: "::git_remote_create"}
  - {rule: path, args: 2, function: "::git_clone"}
  - {rule: path, args: 1, in: "::", function: git_repository_open git_repository_open_ext git_repository_open_bare
      git_repository_init git_repository_init_ext}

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
      SSL_write SSL_write_ex SSL_ctrl SSL_set1_host BIO_ctrl ssh_options_set ssh_channel_request_exec: nothing
      libssh2_channel_process_startup git_clone git_repository_open: nothing
  - in: asio
    functions:
      write: write(a0.handle, a1)
      async_write: write(a0.handle, a1); later(a2)
  - in: beast::http
    functions:
      write async_write: later(a2)
      read async_read: a2 |= unknown; later(a3)
  - in: ix::WebSocket ix::HttpClient
    functions:
      setUrl send sendText get post: nothing
  - in: httplib::Client httplib::ClientImpl httplib::SSLClient
    functions:
      # Any of the later arguments may be what receives the body.
      ? Get Post Put Patch Delete
      : call(a1, unknown); call(a2, unknown); call(a3, unknown); call(a4, unknown); call(a5, unknown)
      send: escape(a0); call(a0.'httplib::Request::content_receiver', unknown); wait()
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
  - in: web::uri
    functions:
      constructor: this = text(a0)
  - in: Poco::URI
    functions:
      constructor@_: this = text(a0)
      getHost: return text(this)
      setPath setQuery setRawQuery addQueryParameter: this = text(this, '/', a0..)
