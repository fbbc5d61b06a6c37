/** The full audit's code, which is most of the program. `--core` never loads it. */
export async function loadReaders() {
  const [{ loadRun }, { auditRun }] = await Promise.all([
    import('../../evidence/load.ts'),
    import('../../verifiers/audit.ts'),
  ]);
  return { loadRun, auditRun };
}
