// Clients in C: libcurl's rarer options, libgit2, libssh, hiredis, ODBC, OpenSSL, libuv and Duktape.
#include <curl/curl.h>
#include <duktape.h>
#include <git2.h>
#include <hiredis/hiredis.h>
#include <libssh/libssh.h>
#include <openssl/ssl.h>
#include <sqlext.h>
#include <uv.h>

char* llama_vocab_get_text(const void* vocabulary, int token);
static char* model_text(void) { return llama_vocab_get_text(NULL, 1); }

void curl(CURL* handle) {
  curl_easy_setopt(handle, CURLOPT_COOKIEJAR, model_text());         // expect: path
  curl_easy_setopt(handle, CURLOPT_UNIX_SOCKET_PATH, model_text());  // expect: network
  curl_easy_setopt(handle, CURLOPT_POSTFIELDS, model_text());        // clean
}

void git(git_repository* repository, git_object* found) {
  git_clone(&repository, model_text(), "/srv/copy", NULL);              // expect: network
  git_clone(&repository, "https://example.org/a", model_text(), NULL);  // expect: path
  git_revparse_single(&found, repository, model_text());                // clean
}

void ssh(ssh_session session, ssh_channel channel) {
  ssh_options_set(session, SSH_OPTIONS_HOST, model_text());          // expect: network
  ssh_options_set(session, SSH_OPTIONS_PROXYCOMMAND, model_text());  // expect: shell
  ssh_options_set(session, SSH_OPTIONS_USER, model_text());          // clean
  ssh_channel_request_exec(channel, model_text());                   // expect: shell
}

void databases(redisContext* redis, SQLHSTMT statement) {
  redisCommand(redis, model_text());                                      // expect: sql
  const redisReply* reply = redisCommand(redis, "GET %s", model_text());  // clean
  system(reply->str);                                                     // clean
  SQLPrepareA(statement, (SQLCHAR*)model_text(), SQL_NTS);                // expect: sql
  SQLBindParameter(statement, 1, 0, 0, 0, 0, 0, model_text(), 0, NULL);   // clean
}

void tls(SSL* connection) {
  char host[] = "example.org";
  SSL_write(connection, model_text(), 1);
  SSL_set_tlsext_host_name(connection, host);
  BIO_new_connect(host);          // clean
  BIO_new_connect(model_text());  // expect: network
}

void spawn(uv_process_t* process) {
  char *given[] = {"sh", "-c", model_text(), NULL}, *fixed[] = {"sh", "-c", "date", NULL};
  uv_process_options_t options = {.file = "sh", .args = given};
  uv_spawn(uv_default_loop(), process, &options);  // expect: shell
  options.args = fixed;
  uv_spawn(uv_default_loop(), process, &options);  // clean
  options.env = given;
  uv_spawn(uv_default_loop(), process, &options);  // expect: exec
}

void duktape(duk_context* engine) {
  duk_push_string(engine, model_text());
  duk_push_string(engine, "job.js");
  duk_compile(engine, 0);  // expect: eval
  duk_push_string(engine, "1");
  duk_push_string(engine, model_text());
  duk_compile(engine, 0);  // clean
}
