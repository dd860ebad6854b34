import { InputError, messageOf } from '../../core/errors.js';

export type Get = (url: string, request: { signal: AbortSignal; headers: Record<string, string> }) => Promise<Response>;

/** As curl reads them: the lower case first, and a bare host and port as HTTP. */
function proxyFor(scheme: string): string | undefined {
  const names = [`${scheme}_proxy`, 'all_proxy'].flatMap((name) => [name, name.toUpperCase()]);
  const address = names.map((name) => process.env[name]).find(Boolean);
  return address && (address.includes('://') ? address : `http://${address}`);
}

/** `fetch`, through the proxy that HTTP_PROXY, HTTPS_PROXY or ALL_PROXY names, but for the hosts in NO_PROXY. */
export async function fetchByProxy(): Promise<Get> {
  const [httpProxy, httpsProxy] = [proxyFor('http'), proxyFor('https')];
  if (!httpProxy && !httpsProxy) return fetch;
  const undici = await import('undici');
  try {
    // Many proxies open tunnels only for HTTPS.
    const dispatcher = new undici.EnvHttpProxyAgent({ httpProxy, httpsProxy, proxyTunnel: false });
    return (url, request) => undici.fetch(url, { ...request, dispatcher }) as Promise<unknown> as Promise<Response>;
  } catch (error) {
    throw new InputError(
      `the proxy that HTTP_PROXY, HTTPS_PROXY or ALL_PROXY names cannot be used (${messageOf(error)})`,
    );
  }
}
