import { ProbesealError } from '../../schema/errors.ts';
import { isShellName, requireVariable } from '../../store/system/variables.ts';
import { RUN_VARIABLE, SECRET_NAMES_VARIABLE, valuesOf } from '../variables.ts';
import { LOOPBACK } from './proxy.ts';

/** What only the sandbox has. */
export const INSIDE = { home: '/run/probeseal/home', bin: '/run/probeseal/bin', proxyPort: 3128 } as const;

const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'HTTP_PROXY', 'HTTPS_PROXY'];
const RESERVED = /^(?:HOME|PROBE_SPEND_CAP_USD|PROBESEAL_\w*|(?:https?|all|no)_proxy)$/i;

export interface Passed {
  readonly env: readonly string[];
  readonly secretEnv: readonly string[];
  readonly spendCap: string;
}

function checkName(option: string, name: string, host: NodeJS.ProcessEnv): void {
  const refuse = (cause: string, hint: string) => new ProbesealError('usage', `${option} ${name}: ${cause}`, { hint });
  if (RESERVED.test(name)) throw refuse("that variable is the sandbox's own", 'Leave it out.');
  requireVariable(option, name, host);
  if (!isShellName(name)) throw refuse('a shell cannot read that name', 'Use letters, digits and "_".');
}

export function checkPassed(passed: Passed, host: NodeJS.ProcessEnv): void {
  for (const name of passed.env) checkName('--env', name, host);
  for (const name of passed.secretEnv) checkName('--secret-env', name, host);
}

/** The probe's whole environment. */
export function probeEnvironment(passed: Passed, run: string, host: NodeJS.ProcessEnv): Record<string, string> {
  const values = valuesOf([...passed.env, ...passed.secretEnv], host);
  return {
    ...values,
    ...Object.fromEntries(PROXY_VARIABLES.map((name) => [name, `http://${LOOPBACK}:${INSIDE.proxyPort}`])),
    // Without this, Node's own fetch ignores the proxy variables.
    NODE_USE_ENV_PROXY: '1',
    PATH: `${INSIDE.bin}:${values.PATH ?? SYSTEM_PATH}`,
    HOME: INSIDE.home,
    PROBE_SPEND_CAP_USD: passed.spendCap,
    [RUN_VARIABLE]: run,
    ...(passed.secretEnv.length > 0 && { [SECRET_NAMES_VARIABLE]: passed.secretEnv.join(' ') }),
  };
}
