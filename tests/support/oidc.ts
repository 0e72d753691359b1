import { OAuth2Server } from 'oauth2-mock-server';

/** An OpenID Connect provider on loopback, which vouches for whoever `claims` names. */
export async function startProvider() {
  const server = new OAuth2Server();
  await server.issuer.keys.generate('RS256');
  await server.start(0, '127.0.0.1');
  server.issuer.url = `http://127.0.0.1:${server.address().port}`;
  const provider = {
    claims: {},
    env: {
      MAPWRIGHT_OIDC_ISSUER: server.issuer.url,
      MAPWRIGHT_OIDC_CLIENT_ID: 'mapwright',
      MAPWRIGHT_OIDC_CLIENT_SECRET: 'the-client-secret',
      MAPWRIGHT_OIDC_NAME: 'Larkspur ID',
    },
    stop: () => server.stop(),
  };
  server.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, provider.claims));
  server.service.on('beforeUserinfo', (response) => Object.assign(response, { body: provider.claims }));
  return provider;
}
