// Derives types and precompiled validators from schema/json, so that neither can drift from a schema.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { compile } from 'json-schema-to-typescript';
import { root } from './files.mjs';

const BANNER = '// Generated from schema/json by scripts/generate.mjs. Do not edit.';

/** ajv's module output still calls `require` for its helpers; a browser and an ES module have none. */
function importHelpers(code) {
  const imports = new Map();
  const body = code.replace(/require\("ajv\/dist\/runtime\/(\w+)"\)\.default/g, (_, name) => {
    imports.set(name, `import ${name} from 'ajv/dist/runtime/${name}.js';`);
    return `(${name}.default ?? ${name})`;
  });
  return [...imports.values(), body].join('\n');
}

export async function generate() {
  const out = `${root}/schema/generated`;
  mkdirSync(out, { recursive: true });
  for (const file of readdirSync(`${root}/schema/json`)) {
    const name = file.replace('.schema.json', '');
    const schema = JSON.parse(readFileSync(`${root}/schema/json/${file}`, 'utf8'));
    const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, code: { source: true, esm: true } });
    const validator = importHelpers(standalone(ajv, ajv.compile(schema)));
    const options = { bannerComment: BANNER, format: false, ignoreMinAndMaxItems: true, additionalProperties: false };
    writeFileSync(`${out}/${name}.ts`, await compile(schema, name, options));
    writeFileSync(`${out}/validate-${name}.js`, `${BANNER}\n${validator}\n`);
    writeFileSync(
      `${out}/validate-${name}.d.ts`,
      `${BANNER}\nimport type { Validator } from '../validation.ts';\nimport type { ${schema.title} } from './${name}.ts';\n` +
        `export const validate: Validator<${schema.title}>;\n`,
    );
  }
}
