/** An esbuild plugin for modules that are slow to set up and seldom needed: each loads when one of its exports is first read. */
export const loadOnFirstUse = (specifiers) => ({
  name: 'load-on-first-use',
  setup({ onResolve, onLoad, initialOptions }) {
    const namespace = 'on-first-use';
    onResolve({ filter: new RegExp(`^(?:${specifiers.join('|')})$`) }, (request) =>
      request.namespace === namespace ? undefined : { path: request.path, namespace },
    );
    onLoad({ filter: /./, namespace }, async ({ path }) => ({
      resolveDir: initialOptions.absWorkingDir,
      contents: `for (const name of ${JSON.stringify(Object.keys(await import(path)))})
        Object.defineProperty(exports, name, { enumerable: true, get: () => require('${path}')[name] });`,
    }));
  },
});
