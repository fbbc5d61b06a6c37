/** The variables through which `record` speaks to `step`. */
export const RUN_VARIABLE = 'PROBESEAL_RUN';
export const SECRET_NAMES_VARIABLE = 'PROBESEAL_SECRET_ENV';

/** Those of `names` that are set, with their values. */
export const valuesOf = (names: readonly string[], env: NodeJS.ProcessEnv): Record<string, string> =>
  Object.fromEntries(names.flatMap((name) => (typeof env[name] === 'string' ? [[name, env[name]]] : [])));

export const LOOPBACK = '127.0.0.1';

export const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'];
/** Between them they serve OpenSSL, Go, Python, curl, Node and git. */
export const CA_VARIABLES = [
  'SSL_CERT_FILE',
  'CURL_CA_BUNDLE',
  'REQUESTS_CA_BUNDLE',
  'NODE_EXTRA_CA_CERTS',
  'GIT_SSL_CAINFO',
];
export const CA_FILE = 'probeseal-ca.pem';

export const IGNORED_PROXY_HINT =
  "A client must honour $https_proxy. Node's fetch does so only from 22.21 and 24 on: before, use undici's EnvHttpProxyAgent.";

/** Where a probe finds the certificates of a capturing proxy, and the digest of its key. */
interface ProxyCa {
  readonly path: string;
  readonly spki: string;
}

/** The variables that send a probe through the proxy at this URL. */
export const proxyEnvironment = (url: string, trust: ProxyCa | undefined): Record<string, string> => ({
  ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, url])),
  // Without this, Node's own fetch ignores the proxy variables.
  NODE_USE_ENV_PROXY: '1',
  ...(trust && {
    ...Object.fromEntries(CA_VARIABLES.map((name) => [name, trust.path])),
    PROBESEAL_CA_SPKI: trust.spki,
  }),
});
