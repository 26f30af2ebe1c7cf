// An OpenID provider on loopback: `node oidc_provider.cjs PORT REDIRECT_URI`.
// Its sign-in page takes the user's claims from the query, and refuses when there are none.
const { createServer } = require("node:http");
const { Provider } = require("oidc-provider");

const [port, redirect] = process.argv.slice(2);
const people = new Map();
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "hub", client_secret: "test-only", redirect_uris: [redirect] }],
  claims: { openid: ["sub"], profile: ["preferred_username", "groups"], email: ["email", "email_verified"] },
  features: { devInteractions: { enabled: false } },
  pkce: { required: () => true },
  findAccount: (_, accountId) => ({ accountId, claims: () => people.get(accountId) }),
});

async function signIn(request, response) {
  const claims = JSON.parse(new URL(request.url, provider.issuer).searchParams.get("claims"));
  if (!claims.sub) return provider.interactionFinished(request, response, { error: "access_denied" });
  people.set(claims.sub, claims);
  const grant = new provider.Grant({ accountId: claims.sub, clientId: "hub" });
  grant.addOIDCScope("openid profile email");
  const result = { login: { accountId: claims.sub }, consent: { grantId: await grant.save() } };
  return provider.interactionFinished(request, response, result);
}

const serve = provider.callback();
createServer((request, response) =>
  (request.url.startsWith("/interaction/") ? signIn : serve)(request, response),
).listen(port, "127.0.0.1", () => console.log("ready"));
