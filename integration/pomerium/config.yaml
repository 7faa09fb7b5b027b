# A Pomerium route for `weir-guard serve`. Merge it into a configuration that already has an identity provider and
# certificates, and replace example.com. In tools.yaml:
#
#   http:
#     pomerium:
#       audience: tools.example.com
#       keys: https://tools.example.com/.well-known/pomerium/jwks.json

runtime_flags:
  mcp: true

# The hosts that publish your MCP clients' metadata, as in their client_id. With none, no client can sign in.
# Clients that register themselves need the runtime flag mcp_dynamic_client_registration instead.
mcp_allowed_client_id_domains: [client.example.com]

# Made with: openssl ecparam -genkey -name prime256v1 -noout
signing_key_file: /etc/pomerium/signing-key.pem

routes:
  - name: Typed tools
    # Clients connect to https://tools.example.com/mcp. The host name is the assertion's audience and issuer.
    from: https://tools.example.com
    # List more addresses for more replicas.
    to: http://127.0.0.1:8080
    mcp:
      server:
        path: /mcp
        # At least limits.request_size. Pomerium passes a longer request on unread, past any rule that denies a tool
        # by name, and its default is 4 KiB.
        max_request_bytes: 4194304
    # Without this, no assertion is sent and every request is refused.
    pass_identity_headers: true
    # The service then sees the audience as the Host, which it accepts by default.
    preserve_host_header: true
    # Longer than the slowest tool, and its wait in the queue. Pomerium's time-out ends the call.
    timeout: 120s
    # Who may reach the service at all. `groups` in tools.yaml decides who may use which tool.
    policy:
      allow:
        and:
          - domain:
              is: example.com
