// Built as a file of its own, dist/cli/proxy-agents.cjs, so that only a request to another machine loads these libraries.
export { HttpProxyAgent } from 'http-proxy-agent';
export { HttpsProxyAgent } from 'https-proxy-agent';
export { getProxyForUrl } from 'proxy-from-env';
