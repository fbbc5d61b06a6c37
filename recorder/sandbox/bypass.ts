import { readFileSync } from 'node:fs';

/** One of the kernel's counters for this network, which starts at zero in a sandbox. See proc_net(5). */
function counter(table: string, group: string, name: string): number {
  const [names = [], values = []] = table
    .split('\n')
    .filter((line) => line.startsWith(`${group}:`))
    .map((line) => line.split(' '));
  return Number(values[names.indexOf(name)] ?? 0);
}

/**
 * Whether the probe looked a name up or dialled an address by itself, and that seems to have mattered: it failed, or
 * never used the proxy. A direct attempt alone proves little, because browsers make harmless ones in the background.
 */
export function ignoredProxy(status: number): boolean {
  try {
    const table = readFileSync('/proc/net/snmp', 'latin1');
    const direct =
      counter(table, 'Ip', 'OutNoRoutes') + counter(table, 'Udp', 'NoPorts') + counter(table, 'Tcp', 'AttemptFails');
    return direct > 0 && (status !== 0 || counter(table, 'Tcp', 'PassiveOpens') === 0);
  } catch {
    return false; // A kernel that keeps no counters costs only the hint.
  }
}
