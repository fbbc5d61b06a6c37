/** `step` tells a capturing proxy its label as the user name in the proxy's URL, which clients send with each request. */
import { CA_FILE, CA_VARIABLES, PROXY_VARIABLES } from '../variables.ts';

/** Some clients send no user name without a password. */
const PASSWORD = 'x';

/**
 * The variables to change for a step's command. There are none unless it runs behind our proxy, which is recognised by
 * the name of its certificate file.
 */
export function labelled(env: NodeJS.ProcessEnv, label: string): NodeJS.ProcessEnv {
  if (!CA_VARIABLES.some((name) => env[name]?.endsWith(CA_FILE))) return {};
  const proxies = PROXY_VARIABLES.flatMap((name) => {
    const [, address] = /^http:\/\/(?:[\w-]+:x@)?([^@]+)$/.exec(env[name] ?? '') ?? [];
    return address ? [[name, `http://${label}:${PASSWORD}@${address}`]] : [];
  });
  return Object.fromEntries(proxies);
}

/** The label in a `Proxy-Authorization` header. */
export function stepOf(header: string | undefined): string | undefined {
  const [, login = ''] = /^Basic +(\S+)$/i.exec(header ?? '') ?? [];
  return /^(\d{2,3}[a-z]?-[\w-]{1,64}):/.exec(Buffer.from(login, 'base64').toString('latin1'))?.[1];
}
