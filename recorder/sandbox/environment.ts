import { ProbesealError } from '../../schema/errors.ts';
import { isShellName, requireVariable } from '../../store/system/variables.ts';
import { type Credential, standInsOf } from '../proxy/credentials/lending.ts';
import { CA_FILE, LOOPBACK, proxyEnvironment, RUN_VARIABLE, SECRET_NAMES_VARIABLE, valuesOf } from '../variables.ts';

/** What only the sandbox has. */
export const INSIDE = {
  home: '/run/probeseal/home',
  bin: '/run/probeseal/bin',
  ca: `/run/probeseal/${CA_FILE}`,
  proxyPort: 3128,
} as const;

const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
const RESERVED = /^(?:HOME|PROBE_SPEND_CAP_USD|PROBESEAL_\w*|(?:https?|all|no)_proxy)$/i;

export interface Passed {
  readonly env: readonly string[];
  readonly secretEnv: readonly string[];
  readonly spendCap: string;
  readonly command: readonly string[];
  readonly credentials: readonly Credential[];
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
  const given = [...Object.values(valuesOf([...passed.env, ...passed.secretEnv], host)), ...passed.command];
  for (const { name, value } of passed.credentials) {
    checkName('--credential', name, host);
    if (!given.some((text) => text.includes(value))) continue;
    throw new ProbesealError('usage', `--credential ${name}: the probe would be given its real value too`, {
      hint: `Leave it out of --env, --secret-env and the command. Inside the sandbox, $${name} holds its stand-in.`,
    });
  }
}

/** The probe's whole environment. `spki` is that of the proxy's CA, if it captures. */
export function probeEnvironment(
  passed: Passed,
  run: string,
  spki: string | undefined,
  host: NodeJS.ProcessEnv,
): Record<string, string> {
  const values = valuesOf([...passed.env, ...passed.secretEnv], host);
  return {
    ...values,
    ...standInsOf(passed.credentials),
    ...proxyEnvironment(`http://${LOOPBACK}:${INSIDE.proxyPort}`, spki ? { path: INSIDE.ca, spki } : undefined),
    PATH: `${INSIDE.bin}:${values.PATH ?? SYSTEM_PATH}`,
    HOME: INSIDE.home,
    PROBE_SPEND_CAP_USD: passed.spendCap,
    [RUN_VARIABLE]: run,
    ...(passed.secretEnv.length > 0 && { [SECRET_NAMES_VARIABLE]: passed.secretEnv.join(' ') }),
  };
}
